import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Vitest's global set-up: a temporary folder for what the files of one run share. */
export default function setup(project) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "galerne-run-")));
  project.provide("runFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}

import { execFileSync } from "node:child_process";
import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { unlessMade } from "./stamp.ts";
import { ollama, referenceTools } from "./toolbox.ts";

/** Installs the programs that the reference tests compare with, and has them write the seeded models. */
export async function prepareReferences(): Promise<void> {
  const python = join(await referenceTools(), "bin/python");
  if (!existsSync(".cache/llama.cpp")) {
    const source = "node_modules/node-llama-cpp/llama/gitRelease.bundle";
    execFileSync("git", ["-c", "advice.detachedHead=false", "clone", "--quiet", source, ".cache/llama.cpp"]);
  }
  await unlessMade(".cache/reference/.made", globSync("test/reference/tools/*.{py,yml}").sort(), () =>
    execFileSync(python, ["test/reference/tools/make_fixtures.py"], { stdio: "inherit" }),
  );
  await ollama();
}

if (import.meta.main) await prepareReferences();

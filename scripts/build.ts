import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { bundle } from "./esbuild.ts";
import { stageRuntime } from "./runtime.ts";

const STAMP = "dist/.runtime";

/** Fills dist/ with all that the extension and the command line run from. */
export async function build(): Promise<void> {
  await Promise.all([
    bundle("extension/editor/activate.ts", "dist/extension.cjs"),
    bundle("extension/cli/main.ts", "dist/cli.js"),
    bundle("engine/service/main.ts", "dist/engine.js"),
  ]);

  const inputs = await Promise.all(["package-lock.json", "scripts/runtime.ts"].map((path) => readFile(path)));
  const stamp = createHash("sha256").update(Buffer.concat(inputs)).digest("hex");
  if (stamp === (await readFile(STAMP, "utf8").catch(() => undefined))) return;
  await stageRuntime("dist", "cpu");
  await writeFile(STAMP, stamp);
}

if (import.meta.main) await build();

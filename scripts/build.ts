import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { bundle } from "./esbuild.ts";
import { stageGrammars } from "./grammars.ts";
import { stageRuntime } from "./runtime.ts";
import { bundleWebview } from "./webview.ts";

/** Fills dist/ with all that the extension and the command line run from. */
export async function build(): Promise<void> {
  await Promise.all([
    bundle("extension/editor/activate.ts", "dist/extension.cjs"),
    bundle("extension/cli/main.ts", "dist/cli.js"),
    bundle("extension/context/worker/main.ts", "dist/context-worker.js"),
    bundle("engine/service/main.ts", "dist/engine.js"),
    bundleWebview(),
  ]);

  await stage("runtime", ["scripts/runtime.ts"], () => stageRuntime("dist", "cpu"));
  await stage("grammars", ["scripts/grammars.ts", "extension/context/syntax/languages.ts"], () =>
    stageGrammars("dist/grammars"),
  );
}

/** Copies from node_modules only when the packages or the files in `recipe` have changed. */
async function stage(name: string, recipe: string[], copy: () => Promise<void>): Promise<void> {
  const inputs = await Promise.all(["package-lock.json", ...recipe].map((path) => readFile(path)));
  const stamp = createHash("sha256").update(Buffer.concat(inputs)).digest("hex");
  if (stamp === (await readFile(`dist/.${name}`, "utf8").catch(() => undefined))) return;
  await copy();
  await writeFile(`dist/.${name}`, stamp);
}

if (import.meta.main) await build();

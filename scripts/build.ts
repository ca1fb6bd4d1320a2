import { bundle } from "./esbuild.ts";
import { stageGrammars } from "./grammars.ts";
import { stageRuntime } from "./runtime.ts";
import { unlessMade } from "./stamp.ts";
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

  await unlessMade("dist/.runtime", ["scripts/runtime.ts"], () => stageRuntime("dist", "cpu"));
  await unlessMade("dist/.grammars", ["scripts/grammars.ts", "extension/context/syntax/languages.ts"], () =>
    stageGrammars("dist/grammars"),
  );
}

if (import.meta.main) await build();

import { runTests } from "@vscode/test-electron";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { bundle } from "../../scripts/esbuild.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { folderWith } from "../support/sandbox.ts";

// TEST_VSCODE names a desktop VS Code to run the same suite in.
test("the suite inside the extension host passes", async () => {
  const [workspace, data] = [folderWith({ "README.md": "" }), folderWith()];
  const suite = resolve(".cache/host-suite/suite.cjs");
  await bundle("test/editor/host-suite.ts", suite, ["mocha"]);
  const code = await runTests({
    vscodeExecutablePath: process.env.TEST_VSCODE ?? resolve("test/editor/code-shim.ts"),
    extensionDevelopmentPath: resolve("."),
    extensionTestsPath: suite,
    extensionTestsEnv: { GALERNE_HOME: join(data, "home"), TEST_MODEL: STARTER_GGUF },
    launchArgs: [workspace, `--user-data-dir=${data}`, `--extensions-dir=${join(data, "extensions")}`],
  });
  expect(code).toBe(0);
});

import { runTests } from "@vscode/test-electron";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundle } from "../../scripts/esbuild.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { folderWith } from "../support/sandbox.ts";

/**
 * Runs the `run` that `entry` exports inside the extension host of a window with two roots, and gives the exit code.
 * TEST_VSCODE names a desktop VS Code to use in place of code-server.
 */
export async function runInHost(entry) {
  const roots = JSON.stringify({ folders: [{ path: "one" }, { path: "two" }] });
  const [workspace, data] = [
    folderWith({ "both.code-workspace": roots, "one/.keep": "", "two/.keep": "" }),
    folderWith(),
  ];
  const script = join(data, "tests.cjs");
  symlinkSync(resolve("node_modules"), join(data, "node_modules"), "junction");
  await bundle(entry, script, ["mocha"]);
  return runTests({
    vscodeExecutablePath: process.env.TEST_VSCODE ?? resolve("test/editor/code-shim.ts"),
    extensionDevelopmentPath: resolve("."),
    extensionTestsPath: script,
    extensionTestsEnv: { GALERNE_HOME: join(data, "home"), TEST_MODEL: process.env.TEST_MODEL ?? STARTER_GGUF },
    launchArgs: [
      join(workspace, "both.code-workspace"),
      `--user-data-dir=${data}`,
      `--extensions-dir=${join(data, "extensions")}`,
    ],
  });
}

import { copyFile, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { LANGUAGES } from "../extension/context/syntax/languages.ts";

/** VS Code's builds are newer and faster, and its Bash grammar works, but it lacks these. */
const NOT_IN_VSCODE = ["c", "kotlin", "lua", "scala", "swift"];

/** Fills `folder` with tree-sitter and a grammar for each language that has queries. */
export async function stageGrammars(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  await copyFile("node_modules/web-tree-sitter/tree-sitter.wasm", join(folder, "tree-sitter.wasm"));
  for (const name of Object.keys(LANGUAGES)) {
    const source = NOT_IN_VSCODE.includes(name) ? "tree-sitter-wasms/out" : "@vscode/tree-sitter-wasm/wasm";
    await copyFile(`node_modules/${source}/tree-sitter-${name}.wasm`, join(folder, `${name}.wasm`));
  }
}

// What a user does, from inside the extension host.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";

export const execute = vscode.commands.executeCommand;
export const extension = () => vscode.extensions.getExtension("galerne.galerne");

/** Runs the extension's command line, and gives its JSON. */
export function galerne(...args) {
  const dist = join(extension().extensionPath, "dist");
  return JSON.parse(execFileSync(join(dist, "node"), [join(dist, "cli.js"), "--json", ...args]));
}
export const doctor = () => galerne("doctor");

export function configure(name, value) {
  return vscode.workspace.getConfiguration().update(name, value, vscode.ConfigurationTarget.Global);
}

export async function activateOnCpu() {
  await configure("galerne.model", process.env.TEST_MODEL);
  await configure("galerne.device", "cpu");
  await extension().activate();
}

/** `name` starts with its root, `one/` or `two/`. */
export function write(name, contents) {
  const path = join(vscode.workspace.workspaceFolders[0].uri.fsPath, "..", name);
  writeFileSync(path, contents);
  return path;
}

/** So that one test's files are not the next one's context. */
export async function clearWorkspace() {
  while (vscode.window.tabGroups.all.some(({ tabs }) => tabs.length > 0)) {
    await execute("workbench.action.revertAndCloseActiveEditor");
  }
  for (const file of await vscode.workspace.findFiles("*")) await vscode.workspace.fs.delete(file);
}

/** Opens `marked`, as a file if it is given a name, with the cursor at its ‸. */
export async function openAt(marked, name) {
  const content = marked.replace("‸", "");
  const document = await vscode.workspace.openTextDocument(
    name ? write(name, content) : { content, language: "python" },
  );
  const cursor = document.positionAt(marked.replace("\uFEFF", "").indexOf("‸"));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(cursor, cursor), viewColumn: 1 });
  return document;
}

/** The text after asking for a suggestion and accepting it by `command`. */
export async function accepted(document, { command = "commit", tries = 100 } = {}) {
  const before = document.getText();
  await execute("editor.action.inlineSuggest.trigger");
  for (let i = 0; i < tries && document.getText() === before; i++) {
    await execute(`editor.action.inlineSuggest.${command}`);
    await setTimeout(200);
  }
  return document.getText();
}

/** The page that "Explain Last Completion" shows. */
export async function explanation() {
  const page = () => vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === "galerne")?.getText();
  const before = page();
  await execute("galerne.explainLastCompletion");
  // VS Code shows the page that it had until the new one has come, which may also be the same.
  for (let i = 0; i < 60 && page() === before; i++) await setTimeout(50);
  const text = page();
  await execute("workbench.action.closeActiveEditor");
  return text;
}

/** Tries `check` until it stops throwing, for what the index or a language server learns in its own time. */
export async function eventually(check, tries = 15) {
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (--tries === 0) throw error;
      await setTimeout(1000);
    }
  }
}

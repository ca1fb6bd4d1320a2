// Runs inside VS Code's extension host, with the starter model on the CPU.
import { Mocha, Test } from "mocha";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";

const FIBONACCI = "def fibonacci(n):\n    if n < 2:\n        return n\n    return fib‸\n";
const COMPLETED = /return fibonacci\(n ?- ?1\) \+ fibonacci\(n ?- ?2\)\r?\n$/;

const execute = vscode.commands.executeCommand;
const extension = () => vscode.extensions.getExtension("galerne.galerne");

/** Opens `marked`, as a file if it is given a name, with the cursor at its ‸. */
async function openAt(marked, name) {
  const content = marked.replace("‸", "");
  const path = name && join(vscode.workspace.workspaceFolders[0].uri.fsPath, name);
  if (path) writeFileSync(path, content);
  const document = await vscode.workspace.openTextDocument(path ?? { content, language: "python" });
  const cursor = document.positionAt(marked.replace("\uFEFF", "").indexOf("‸"));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(cursor, cursor) });
  return document;
}

/** The text after asking for a suggestion and accepting it. The request returns once the providers have answered. */
async function accepted(document, tries = 100) {
  const before = document.getText();
  await execute("editor.action.inlineSuggest.trigger");
  for (let i = 0; i < tries && document.getText() === before; i++) {
    await execute("editor.action.inlineSuggest.commit");
    await setTimeout(200);
  }
  return document.getText();
}

function doctor() {
  const dist = join(extension().extensionPath, "dist");
  return JSON.parse(execFileSync(join(dist, "node"), [join(dist, "cli.js"), "doctor", "--json"]));
}

const TESTS = {
  async "registers every command that it contributes"() {
    const contributed = extension().packageJSON.contributes.commands.map(({ command }) => command);
    const registered = (await vscode.commands.getCommands()).filter((command) => command.startsWith("galerne."));
    assert.deepEqual(registered.sort(), contributed.sort());
  },
  async "completes a half-typed word"() {
    assert.match(await accepted(await openAt(FIBONACCI, "plain.py")), COMPLETED);
  },
  async "started the engine on the bundled Node, and not on the editor's"() {
    const { executable } = doctor().engine;
    assert.equal(executable.replace(/\.exe$/, ""), join(realpathSync(extension().extensionPath), "dist", "node"));
    assert.notEqual(executable, realpathSync(process.execPath));
  },
  async "completes a file with a BOM and CRLF alike"() {
    const text = await accepted(await openAt(`\uFEFF${FIBONACCI.replaceAll("\n", "\r\n")}`, "windows.py"));
    assert.match(text, COMPLETED);
    assert.doesNotMatch(text, /[^\r]\n|\r\r/);
  },
  async "completes an untitled file"() {
    assert.match(await accepted(await openAt(FIBONACCI)), COMPLETED);
  },
  async "does not double the closer after the cursor"() {
    const text = await accepted(await openAt(FIBONACCI.replace("fib‸", "fibonacci(‸)"), "closer.py"));
    assert.match(text, COMPLETED);
  },
  async "completes at the right place after an emoji"() {
    const text = await accepted(
      await openAt('names = ["😀", "a"]\nfor name in names:\n    print("😀", na‸)\n', "emoji.py"),
    );
    assert.match(text, /print\("😀", name[^()]*\)\n$/);
  },
  async "leaves a file of secrets alone"() {
    assert.equal(await accepted(await openAt(FIBONACCI, ".env"), 10), FIBONACCI.replace("‸", ""));
  },
};

export async function run() {
  const settings = vscode.workspace.getConfiguration("galerne");
  await settings.update("model", process.env.TEST_MODEL, vscode.ConfigurationTarget.Global);
  await settings.update("device", "cpu", vscode.ConfigurationTarget.Global);
  await extension().activate();

  const mocha = new Mocha({ timeout: 60_000 });
  for (const [title, body] of Object.entries(TESTS)) mocha.suite.addTest(new Test(title, body));
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the tests in the extension host failed`);
}

// Runs inside VS Code's extension host, with real weights on the CPU.
import { Mocha, Test } from "mocha";
import assert from "node:assert/strict";
import { readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import {
  accepted,
  activateOnCpu,
  clearWorkspace,
  doctor,
  eventually,
  execute,
  explanation,
  extension,
  openAt,
  write,
} from "./actions.ts";
import { EDIT_TESTS } from "./edits.ts";
import { LANGUAGE_MODEL_TESTS } from "./language-models.ts";
import { MENTION_TESTS } from "./mentions.ts";
import { REVIEW_TESTS } from "./review.ts";

const FIBONACCI = "def fibonacci(n):\n    if n < 2:\n        return n\n    return fibon‸\n";
const UNCHANGED = FIBONACCI.replace("‸", "");
const COMPLETED = /return fibonacci\(n ?- ?1\) \+ fibonacci\(n ?- ?2\)\r?\n$/;
const setter = (name) =>
  `def set_${name}(${name}):\n    if ${name} < 0:\n        raise ValueError()\n    box.${name} = ${name}\n\n`;
const EMPTY_BODY = `${setter("width")}${setter("height")}def set_depth(depth):\n    ‸\n`;

/** What went into a completion at the ‸, after a pause there. */
async function explainedAt(marked, name) {
  await openAt(marked, name);
  await setTimeout(600);
  await execute("editor.action.inlineSuggest.trigger");
  return explanation();
}

const TESTS = {
  async "registers every command that it contributes"() {
    const contributed = extension().packageJSON.contributes.commands.map(({ command }) => command);
    // VS Code adds commands of its own for the view `galerne.chat`.
    const registered = (await vscode.commands.getCommands()).filter((command) => /^galerne\.(?!chat\.)/.test(command));
    assert.deepEqual(registered.sort(), contributed.sort());
  },
  async "loads no model for someone who only opens files, or lists the models"() {
    assert.equal((await vscode.lm.selectChatModels({ vendor: "galerne" })).length, 1);
    for (let file = 0; file < 10; file++) await openAt(`x = ${file}‸`, `one/read${file}.txt`);
    await setTimeout(1000);
    assert.doesNotMatch(readFileSync(doctor().log, "utf8"), /Loaded/);
  },
  async "completes a half-typed word"() {
    assert.match(await accepted(await openAt(FIBONACCI, "one/plain.py")), COMPLETED);
    assert.match(readFileSync(doctor().log, "utf8"), /Loaded/);
  },
  async "started the engine on the bundled Node, and not on the editor's"() {
    const { executable } = doctor().engine;
    assert.equal(executable.replace(/\.exe$/, ""), join(realpathSync(extension().extensionPath), "dist", "node"));
    assert.notEqual(executable, realpathSync(process.execPath));
  },
  async "completes an untitled file"() {
    assert.match(await accepted(await openAt(FIBONACCI)), COMPLETED);
  },
  async "does not double the closer after the cursor"() {
    assert.match(await accepted(await openAt(FIBONACCI.replace("fibon‸", "fibonacci(‸)"), "one/closer.py")), COMPLETED);
  },
  async "completes at the right place after an emoji"() {
    const document = await openAt('names = ["😀", "a"]\nfor name in names:\n    print("😀", na‸)\n', "one/emoji.py");
    assert.match(await accepted(document), /print\("😀", name[^()]*\)\n$/);
  },
  async "accepts by word"() {
    const text = await accepted(await openAt(FIBONACCI, "one/word.py"), { command: "acceptNextWord" });
    assert.match(text, /return fibonacci\n$/);
  },
  async "fills an empty block, in the conventions of a file with a BOM, CRLF and tabs"() {
    const marked = `\uFEFF${EMPTY_BODY.replaceAll("\n", "\r\n").replaceAll("    ", "\t")}`;
    const text = await accepted(await openAt(marked, "one/windows.py"));
    assert.match(text, /\r\n\tif depth < 0:\r\n\t\traise ValueError\(\)\r\n\tbox.depth = depth\r\n$/);
    assert.doesNotMatch(text, /[^\r]\n|\r\r|\n\t* /);
  },
  async "accepts a block by line"() {
    assert.match(
      await accepted(await openAt(EMPTY_BODY, "one/line.py"), { command: "acceptNextLine" }),
      /\n {4}if depth < 0:\n\s*$/,
    );
  },
  async "takes a definition from the file's own root"() {
    write("one/shapes.py", "def hexagon_area(side_of_one):\n    return 2.598 * side_of_one**2\n");
    write("two/shapes.py", "def hexagon_area(side_of_two):\n    return 2.598 * side_of_two**2\n");
    let attempt = 0;
    await eventually(async () => {
      const page = await explainedAt(
        "from shapes import hexagon_area\n\nprint(hexagon_area(‸))\n",
        `two/use${attempt++}.py`,
      );
      assert.match(page, /snippet \(\w+\) from .*two.shapes.py.*\ndef hexagon_area\(side_of_two/);
      assert.match(page, /prefix from use\d+.py/);
    });
  },
  async "holds the model to the members that the language server knows"() {
    let attempt = 0;
    await eventually(async () => {
      const source = `export const tools = { zyzzyva: 1, quokka: 2 };\nconsole.log(tools.‸);\n`;
      assert.match(
        await explainedAt(source, `one/members${attempt++}.ts`),
        /held to the 2 members[^]*\n(zyzzyva|quokka)/,
      );
    });
  },
  async "puts the cells above in a notebook's prompt"() {
    const cells = ["first = 1", "second = 2", "third = sec", "fourth = 4"].map((source) => ({
      cell_type: "code",
      metadata: {},
      outputs: [],
      source,
    }));
    const metadata = { language_info: { name: "python" } };
    const path = write("one/cells.ipynb", JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
    const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(path));
    await vscode.window.showNotebookDocument(notebook, { selections: [new vscode.NotebookRange(2, 3)], viewColumn: 1 });
    await eventually(async () => {
      await execute("notebook.cell.edit");
      assert.equal(vscode.window.activeTextEditor?.document, notebook.cellAt(2).document);
    });
    await execute("cursorEnd");
    await execute("editor.action.triggerSuggest");
    await setTimeout(500);
    await execute("editor.action.inlineSuggest.trigger");
    assert.match(
      await explanation(),
      /typed so far.*\nthird = sec\w*\n[^]*prefix from cells.ipynb.*\nfirst = 1\nsecond = 2\n\n[^]*\nfourth = 4/,
    );
  },
  async "keeps a secret out of its own prompt and of every other"() {
    const secret = await openAt("STRIPE_SECRET_KEY=canary‸\n", "one/.env");
    symlinkSync(secret.uri.fsPath, join(secret.uri.fsPath, "../settings.py"));
    await execute("type", { text: "1" });
    await execute("editor.action.clipboardCopyAction");
    await execute("editor.action.inlineSuggest.trigger");
    assert.match(await explanation(), /No suggestion, because files of this name often hold secrets.\n$/);

    await vscode.window.showTextDocument(vscode.Uri.file(join(secret.uri.fsPath, "../settings.py")), {
      preview: false,
    });
    const page = await explainedAt(
      "from settings import STRIPE_SECRET_KEY\nprint(STRIPE_SECRET_KEY, ‸)\n",
      "one/pay.py",
    );
    assert.match(page, /prefix from pay.py/);
    assert.doesNotMatch(page + readFileSync(doctor().log, "utf8"), /canary/);
  },
  async "drops a file from the prompt once it is ignored"() {
    write("one/ledger.py", "def ledger_total(canary):\n    return canary\n");
    const source = "from ledger import ledger_total\nprint(ledger_total(‸))\n";
    let name;
    await eventually(async () => assert.match(await explainedAt(source, (name = `one/sum${Date.now()}.py`)), /canary/));
    write("one/.galerneignore", "ledger.py\nsum*.py\n!" + name.slice("one/".length));
    await setTimeout(2000);
    await vscode.window.showTextDocument(vscode.workspace.textDocuments.find(({ uri }) => uri.path.endsWith(name)));
    await execute("editor.action.inlineSuggest.trigger");
    assert.doesNotMatch(await explanation(), /ledger.py/);
  },
  async "is quiet while snoozed or switched off for the language, and says so"() {
    for (const [command, reason] of [
      ["snooze", /snoozed/],
      ["toggleLanguage", /off for python/],
    ]) {
      const document = await openAt(FIBONACCI, `one/${command}.py`);
      await execute(`galerne.${command}`);
      assert.equal(await accepted(document, { tries: 3 }), UNCHANGED);
      assert.match(await explanation(), reason);
      await vscode.window.showTextDocument(document, { viewColumn: 1 });
      await execute(`galerne.${command}`);
      assert.match(await accepted(document), COMPLETED);
    }
  },
};

export async function run() {
  await activateOnCpu();
  const mocha = new Mocha({ timeout: 60_000, grep: process.env.TEST_GREP });
  mocha.suite.afterEach(clearWorkspace);
  for (const [title, body] of Object.entries({
    ...TESTS,
    ...LANGUAGE_MODEL_TESTS,
    ...EDIT_TESTS,
    ...REVIEW_TESTS,
    ...MENTION_TESTS,
  })) {
    mocha.suite.addTest(new Test(title, body));
  }
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the tests in the extension host failed`);
}

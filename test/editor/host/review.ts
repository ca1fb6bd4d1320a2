// Proposals in the diff editor.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:http";
import * as vscode from "vscode";
import { configure, execute, extension, openAt, write } from "./actions.ts";
import { change, TEN_LINES, type, until, workspace } from "./edits.ts";

const active = () => vscode.window.activeTextEditor?.document;
const isProposal = ({ uri }) => uri.scheme === "galerne-proposal";
const labels = () => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label));
const accept = (...args) => execute("galerne.acceptProposal", ...args);

/** Gives once the right side has the focus. */
async function propose(proposal) {
  const previous = active();
  const verdict = extension().exports.review({ title: "Simplify", ...proposal });
  await until(() => active() && active() !== previous && isProposal(active()));
  return { verdict, right: active() };
}

async function replaceAll(document, text) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  await vscode.workspace.applyEdit(edit);
}

/** Runs `use` while the chat model is a server that always answers `content`. */
async function withReply(content, use) {
  const server = createServer(({ url }, response) => {
    if (url === "/v1/chat/completions") {
      const chunk = { choices: [{ index: 0, delta: { content }, finish_reason: "stop" }] };
      response.writeHead(200, { "content-type": "text/event-stream" });
      return response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
    }
    response.writeHead(url === "/v1/models" ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify({ data: [{ id: "served" }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await configure("galerne.chatModel", `openai+http://127.0.0.1:${server.address().port}#served`);
  try {
    await use();
  } finally {
    await configure("galerne.chatModel", undefined);
    server.close();
  }
}

export const REVIEW_TESTS = {
  async "an altered proposal lands as altered, and one undo takes it back"() {
    const original = TEN_LINES.replaceAll("\n", "\r\n");
    const document = await openAt(`‸${original}`, "one/altered.txt");
    const { verdict } = await propose(await change(document, "line 9", "nine é"));
    assert.deepEqual(labels(), ["altered.txt", "altered.txt (Simplify)"]);
    await type("my ");
    await accept();

    const text = TEN_LINES.replace("line 9", "my nine é");
    assert.deepEqual(await verdict, { isAccepted: true, text });
    assert.equal(document.getText(), text.replaceAll("\n", "\r\n"));
    assert.deepEqual(labels(), ["altered.txt"]);
    await execute("undo");
    assert.equal(document.getText(), original);
  },
  async "a proposal saves itself unformatted, and closing it rejects it and leaves nothing behind"() {
    await configure("files.trimTrailingWhitespace", true);
    const document = await openAt("[1]‸\n", "one/closed.json");
    const { verdict, right } = await propose(await change(document, "[1]", "[2"));
    await execute("cursorEnd");
    await type(" ");
    await until(() => !right.isDirty && vscode.languages.getDiagnostics(right.uri).length > 0);
    assert.equal(right.getText(), "[2 \n");

    await execute("workbench.action.closeActiveEditor");
    assert.deepEqual(await verdict, { isAccepted: false });
    assert.deepEqual([document.getText(), document.isDirty], ["[1]\n", false]);
    await until(() => !vscode.workspace.textDocuments.some(isProposal));
    await until(() => vscode.languages.getDiagnostics(right.uri).length === 0);
    await configure("files.trimTrailingWhitespace", undefined);
  },
  async "several proposals for one file are settled one by one"() {
    const path = write("one/several.txt", TEN_LINES);
    const open = [];
    for (const line of [2, 5, 8]) open.push(await propose(await change(path, `line ${line}`, "changed")));
    await execute("galerne.rejectProposal", open[1].right.uri);
    assert.deepEqual(await open[1].verdict, { isAccepted: false });
    for (const { right, verdict } of [open[2], open[0]]) {
      await accept(right.uri);
      assert.ok((await verdict).isAccepted);
    }
    assert.equal(active().getText(), TEN_LINES.replaceAll(/line [28]/g, "changed"));
    assert.deepEqual(labels(), ["several.txt"]);
  },
  async "a collision on accepting shows both texts, and its marks never land"() {
    const document = await openAt("a\nb‸\nc\n", "one/collides.txt");
    const proposal = await change(document, "b", "proposed");
    await type(" typed");
    const { verdict, right } = await propose(proposal);
    await type("my ");
    await accept();
    await until(() => active() && active() !== right && isProposal(active()));
    assert.equal(active().getText(), "a\n<<<<<<< The file now\nb typed\n=======\nmy proposed\n>>>>>>> Proposed\nc\n");

    await accept();
    await replaceAll(active(), "a\nboth\nc\n");
    assert.equal(document.getText(), "a\nb typed\nc\n");
    await accept();
    assert.deepEqual(await verdict, { isAccepted: true, text: "a\nboth\nc\n" });
    assert.equal(document.getText(), "a\nboth\nc\n");
  },
  async "a proposed file is created on accepting, and an undo deletes it"() {
    const proposal = await change("two/tests/new.py", "", "x = 1\n");
    const { verdict, right } = await propose(proposal);
    assert.deepEqual(
      [right.languageId, labels(), existsSync(proposal.path)],
      ["python", ["new.py (new, Simplify)"], false],
    );
    await accept();
    await verdict;
    assert.deepEqual([active().fileName, readFileSync(proposal.path, "utf8")], [proposal.path, "x = 1\n"]);
    await execute("undo");
    await until(() => !existsSync(proposal.path));
  },
  async "a notebook's cell is reviewed in its own language"() {
    const cells = ["a = 1", "b = 1"].map((source) => ({ cell_type: "code", metadata: {}, outputs: [], source }));
    const metadata = { language_info: { name: "python" } };
    const path = write("one/review.ipynb", JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
    const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(path));
    await vscode.window.showNotebookDocument(notebook);
    const { verdict, right } = await propose(await change(notebook.cellAt(1).document, "1", "2"));
    await until(() => right.languageId === "python");
    await accept();
    await verdict;
    assert.deepEqual(
      notebook.getCells().map(({ document }) => document.getText()),
      ["a = 1", "b = 2"],
    );
    assert.deepEqual(labels(), ["review.ipynb"]);
    await assert.rejects(workspace().apply([await change(path, "a = 1", "a = 3")]), /open as a notebook/);
  },
  async "a refactor runs in an untitled document and in a cell"() {
    const [code, simpler] = ["def f(a):\n    return a + 0", "def f(a):\n    return a"];
    const simplify = async (document) => {
      await vscode.window.showTextDocument(document);
      await until(() => active() === document);
      const done = execute("galerne.refactor.simplify");
      await until(() => active() && isProposal(active()));
      await accept();
      await done;
      assert.equal(document.getText(), simpler);
    };
    await withReply(`\`\`\`python\n${simpler}\n\`\`\``, async () => {
      await simplify(await vscode.workspace.openTextDocument({ language: "python", content: code }));
      const cells = [{ cell_type: "code", metadata: {}, outputs: [], source: code }];
      const metadata = { language_info: { name: "python" } };
      const path = write("one/refactor.ipynb", JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
      const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(path));
      await vscode.window.showNotebookDocument(notebook);
      await simplify(notebook.cellAt(0).document);
    });
  },
};

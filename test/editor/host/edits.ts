// The workspace over VS Code's documents.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { inverse } from "../../../extension/workspace/workspace.ts";
import { configure, execute, extension, openAt, write } from "./actions.ts";

export const TEN_LINES = Array.from({ length: 10 }, (_, index) => `line ${index + 1}\n`).join("");
export const workspace = () => extension().exports.workspace;
export const type = (text) => execute("type", { text });
const latin1 = (text) => Buffer.from(text, "latin1");

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 1000, `Never came true: ${condition}`);
    await setTimeout(20);
  }
}

/** The change that replaces `search` in a file or a document, as it is now. */
export async function change(where, search, replacement) {
  const path = typeof where === "string" ? await workspace().resolve(where) : workspace().pathOf(where);
  const before = await workspace().read(path);
  return { path, before, after: before === undefined ? replacement : before.replace(search, replacement) };
}

const edit = async (...args) => workspace().apply([await change(...args)]);

async function show(name, contents, options) {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.file(write(name, contents)), options);
  await vscode.window.showTextDocument(document);
  return document;
}

export const EDIT_TESTS = {
  async "an edit keeps unsaved typing and the cursor, and one undo takes back the edit alone"() {
    const document = await openAt(TEN_LINES.replace("4", "4‸"), "one/dirty.txt");
    await type(" typed");
    const typed = TEN_LINES.replace("4", "4 typed");
    const path = await workspace().resolve("dirty.txt");
    assert.equal(await workspace().read(path), typed);

    const after = typed.replace("line 2", "two").replace("line 9", "nine");
    await workspace().apply([{ path, before: typed, after }]);
    assert.equal(document.getText(), after);
    assert.equal(readFileSync(path, "utf8"), TEN_LINES);
    assert.deepEqual(vscode.window.activeTextEditor.selection.active, new vscode.Position(3, 12));
    await execute("undo");
    assert.equal(document.getText(), typed);
  },
  async "typing between the read and the write is merged, or else the edit is refused"() {
    const document = await openAt(TEN_LINES.replace("4", "4‸"), "one/stale.txt");
    const [apart, same] = [await change("stale.txt", "line 9", "nine"), await change("stale.txt", "line 4", "four")];
    const other = await change("two/other.txt", "", "new");
    await type("!\nmore");
    const typed = document.getText();
    await assert.rejects(workspace().apply([other, same]), /has changed near line 4/);
    assert.deepEqual([document.getText(), existsSync(other.path)], [typed, false]);
    await workspace().apply([apart]);
    assert.equal(document.getText(), typed.replace("line 9", "nine"));
  },
  async "typing during an edit is neither lost nor misplaced"() {
    const document = await openAt(`‸${TEN_LINES}`, "one/racing.txt");
    const applying = workspace().apply([await change("racing.txt", "line 9", "nine")]);
    for (let key = 0; key < 4; key++) await type("\n");
    await applying;
    assert.equal(document.getText(), `\n\n\n\n${TEN_LINES.replace("line 9", "nine")}`);
  },
  async "an edit keeps a document's line ends, BOM and encoding"() {
    const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
    for (const [index, [before, after, encoding]] of [
      ["a\r\nb\r\n", "a\r\né\r\n"],
      ["\uFEFFa\nb", "\uFEFFa\né"],
      [utf16("a\r\nb\r\n"), utf16("a\r\né\r\n")],
      [latin1("\xa9a\nb\n"), latin1("\xa9a\n\xe9\n"), "windows1252"],
    ].entries()) {
      const document = await show(`one/form${index}.txt`, before, { encoding });
      await edit(document, "a\nb", "a\né");
      assert.ok(document.isDirty);
      await document.save();
      assert.deepEqual(readFileSync(document.fileName), Buffer.from(after));
    }
    await assert.rejects(edit("form3.txt", "é", "😀"), /characters that windows1252 lacks/);
  },
  async "an edit is refused in a document that was decoded with loss, also one that is not open"() {
    const bytes = latin1("\xa9\nb\n");
    const paths = [(await show("one/lossy.txt", bytes)).fileName, write("one/closed.txt", bytes)];
    for (const path of paths) {
      await assert.rejects(edit(path, "b", "c"), /saving it as utf8 would lose. Reopen it with its own encoding/);
      await assert.rejects(workspace().checkEditable(path), /Reopen it with its own encoding/);
      assert.deepEqual(readFileSync(path), bytes);
    }
    assert.equal(vscode.window.activeTextEditor.document.isDirty, false);
  },
  async "mixed line ends survive in a saved file, and stop an edit of an unsaved one"() {
    const document = await show("one/mixed.txt", "a\r\nb\nc\r\n");
    await edit(document, "c", "C");
    assert.equal(readFileSync(document.fileName, "utf8"), "a\r\nb\nC\r\n");
    await until(() => document.getText().includes("C"));
    await execute("undo");
    assert.equal(document.getText(), "a\r\nb\r\nc\r\n");
    await assert.rejects(edit(document, "a", "A"), /mixed line ends/);
  },
  async "an edit does not bring back what another program has just replaced"() {
    const document = await show("one/behind.txt", TEN_LINES);
    const stale = await change(document, "line 9", "nine");
    writeFileSync(document.fileName, `first\n${TEN_LINES}`);
    await workspace().apply([stale]);
    await until(() => document.getText() === `first\n${stale.after}`);
  },
  async "unsaved text is found through a link, and is not deleted"() {
    const document = await openAt("a‸\nb\n", "one/real.txt");
    symlinkSync(document.fileName, `${document.fileName}.link`);
    await type("!");
    const [applied] = await edit("real.txt.link", "b", "c");
    rmSync(applied.path);
    assert.equal(document.getText(), "a!\nc\n");
    const deletion = { path: document.fileName, before: applied.after, after: undefined };
    await assert.rejects(workspace().apply([deletion]), /has unsaved text/);
  },
  async "edits, creates and deletes across roots as a whole, and undoes that"() {
    const [first, second, old] = [
      write("one/x.txt", "x"),
      write("two/x.txt", "x"),
      write("two/old.txt", "\uFEFFa\r\n"),
    ];
    await assert.rejects(workspace().resolve("x.txt"), /ambiguous/);
    const deletion = { ...(await change("old.txt", "", "")), after: undefined };
    const changes = [await change("one/new.txt", "", "new"), deletion, await change("two/x.txt", "x", "y")];
    const texts = () => Promise.all([first, ...changes.map(({ path }) => path)].map((path) => workspace().read(path)));

    // This one fails last, when the others are on disk already.
    const unencodable = await change(await show("one/dos.txt", "x", { encoding: "cp437" }), "x", "😀");
    await assert.rejects(workspace().apply([...changes, unencodable]), /cp437 lacks/);
    assert.deepEqual(await texts(), ["x", undefined, "a\n", "x"]);

    const applied = await workspace().apply(changes);
    assert.deepEqual(await texts(), ["x", "new", undefined, "y"]);
    await workspace().apply(inverse(applied));
    assert.deepEqual(await texts(), ["x", undefined, "a\n", "x"]);
    assert.deepEqual([readFileSync(old, "utf8"), readFileSync(second, "utf8")], ["\uFEFFa\r\n", "x"]);
  },
  async "a file outside the roots is edited for the user, and no name reaches it"() {
    const document = await show("outside.txt", "a");
    await assert.rejects(workspace().read(document.fileName), /outside the workspace/);
    await edit(document, "a", "b");
    assert.equal(document.getText(), "b");
    for (const name of [document.fileName, "one/../outside.txt"]) {
      await assert.rejects(workspace().resolve(name), /outside the workspace/);
    }
  },
  async "secret, ignored and read-only documents are refused though the user has them open"() {
    write("one/.gitignore", "*.log\n");
    await configure("files.readonlyInclude", { "generated.*": true });
    for (const [name, cause] of [
      [".env", /secrets/],
      ["one/a.log", /gitignore/],
      ["one/locked.txt", /read-only. Make/],
      ["one/generated.txt", /readonlyInclude/],
    ]) {
      const path = write(name, "a");
      if (name.includes("locked")) chmodSync(path, 0o444);
      await assert.rejects(edit(await vscode.workspace.openTextDocument(path), "a", "b"), cause);
    }
    await configure("files.readonlyInclude", undefined);
  },
  async "an untitled document is edited until it is closed"() {
    const document = await openAt("a‸");
    const [applied] = await edit(document, "a", "b");
    assert.equal(document.getText(), "b");
    await execute("workbench.action.revertAndCloseActiveEditor");
    await until(() => document.isClosed);
    await assert.rejects(workspace().apply(inverse([applied])), /has been closed/);
  },
};

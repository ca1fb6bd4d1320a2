import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, linkSync, lstatSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Collision, inverse } from "../../extension/workspace/workspace.ts";
import { latin1, workspaceWith } from "./support.ts";

const TEN_LINES = Array.from({ length: 10 }, (_, index) => `line ${index + 1}\n`).join("");
const SHIFT_JIS = "// \x95\x5c\x8e\xa6\r\n";

test.each([
  ["CRLF", "a\r\nb\r\n", "a\nb", "a\nc", "a\r\nc\r\n"],
  ["CRLF, from a model that writes CRLF", "a\r\nb\r\n", "a\nb", "a\r\nc", "a\r\nc\r\n"],
  ["mixed line ends", "a\nb\r\nc\nd\r\n", "b\n", "B\nB2\n", "a\nB\r\nB2\r\nc\nd\r\n"],
  ["a missing final newline", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ["an empty line after a CR", "a\rb\n\nc", "b\n", "", "a\r\r\nc"],
  ["a BOM", "\xef\xbb\xbfa\n", /^a/, "b", "\xef\xbb\xbfb\n"],
  ["CP1252", "\xa9 2024\nx\n", "x", "y", "\xa9 2024\ny\n"],
  ["Shift-JIS", `${SHIFT_JIS}x\r\n`, "x", "y\nz", `${SHIFT_JIS}y\r\nz\r\n`],
])("an edit keeps %s", async (_, before, search, replacement, after) => {
  const { edit, bytes } = workspaceWith({ a: latin1(before) });
  await edit("a", search, replacement);
  expect(bytes("a").toString("latin1")).toBe(after);
});

test.each([
  ["a line with bytes of an unknown encoding", "x\n\xa9 2024\n", "2024", "2025", /not UTF-8.*line 2/],
  ["such bytes, which the model could not see", "caf\xe9\n", "\uFFFD", "e", /not UTF-8.*line 1/],
  ["a file in an unknown encoding, with a character that is not ASCII", "\xa9\nx\n", "x", "é", /not UTF-8/],
  ["a binary file", "PK\x03\x04\0\0", "PK", "x", /binary/],
  ["UTF-32", "\xff\xfe\0\0a\0\0\0", "a", "x", /binary/],
  ["a text, to give it half an emoji", "x", "x", "\ud83d", /half of a character/],
  ["a text, to make it huge", "x", "x", "é".repeat(5_000_001), /up to 10 MB/],
])("refuses to edit %s", async (_, before, search, replacement, cause) => {
  const { edit, bytes } = workspaceWith({ a: latin1(before) });
  await expect(edit("a", search, replacement)).rejects.toThrow(cause);
  expect(bytes("a")).toEqual(latin1(before));
});

test("refuses what is huge, read-only, hard-linked or no plain file", async () => {
  const { edit, at } = workspaceWith({ huge: "", locked: "x", linked: "x", "folder/a": "" });
  truncateSync(at("huge"), 3e9);
  chmodSync(at("locked"), 0o444);
  linkSync(at("linked"), at("twin"));
  execFileSync("mkfifo", [at("pipe")]);
  const causes = {
    huge: /too large/,
    locked: /read-only/,
    linked: /hard links/,
    folder: /a folder/,
    pipe: /not a plain/,
  };
  for (const [name, cause] of Object.entries({ ...causes, "locked/a": /not a directory/ })) {
    await expect(edit(name, "x", "y")).rejects.toThrow(cause);
  }
});

test("an edit through a link keeps the link and the mode", async () => {
  const { workspace, edit, change, at, bytes } = workspaceWith({ "run.sh": "x" });
  chmodSync(at("run.sh"), 0o773);
  symlinkSync("run.sh", at("link"));
  await edit("link", "x", "y");
  expect([bytes("run.sh").toString(), lstatSync(at("run.sh")).mode & 0o777]).toEqual(["y", 0o773]);
  expect(lstatSync(at("link")).isSymbolicLink()).toBe(true);

  const both = [await change("link", "y", "1"), await change("run.sh", "y", "2")];
  await expect(workspace.apply(both)).rejects.toThrow(/twice/);
  await expect(workspace.apply([{ ...both[0], after: undefined }])).rejects.toThrow(/is a link/);
});

test("a creation and a deletion are undone and redone, with the deleted file's bytes and mode", async () => {
  const old = Buffer.from("\uFEFFa\r\nb\n", "utf16le");
  const { workspace, change, at, bytes } = workspaceWith({ old });
  chmodSync(at("old"), 0o750);
  const deletion = { ...(await change("old", "", "")), after: undefined };
  const applied = await workspace.apply([await change("deep/er/new", "", "text\n"), deletion]);
  expect([bytes("deep/er/new").toString(), existsSync(at("old"))]).toEqual(["text\n", false]);

  const undone = await workspace.apply(inverse(applied));
  expect([existsSync(at("deep/er/new")), bytes("old"), lstatSync(at("old")).mode & 0o777]).toEqual([false, old, 0o750]);
  await workspace.apply(inverse(undone));
  expect([bytes("deep/er/new").toString(), existsSync(at("old"))]).toEqual(["text\n", false]);
});

test("what the user changes between the read and the write is kept, also by an undo", async () => {
  const { workspace, change, at, bytes } = workspaceWith({ a: TEN_LINES });
  const edit = await change("a", "line 9", "ours");
  const theirs = TEN_LINES.replace("line 4", "theirs\nand more").replace("line 8", "next door");
  writeFileSync(at("a"), theirs);
  const applied = await workspace.apply([edit]);
  expect(bytes("a").toString()).toBe(theirs.replace("line 9", "ours"));

  writeFileSync(at("a"), `first\n${bytes("a")}`);
  await workspace.apply(inverse(applied));
  expect(bytes("a").toString()).toBe(`first\n${theirs}`);
});

test.each([
  ["the same line changed", "a\nb\nc\n", "a\nB\nc\n", "a\nb2\nc\n", /changed near line 2/],
  ["the line was deleted", "a\nb\nc\n", "a\nB\nc\n", "a\nc\n", /changed near line 2/],
  ["a line was added in what is deleted", "a\nb\nc\n", "a\n", "a\nb\nnew\nc\n", /changed near/],
  ["both add at one place", "a\n", "a\nb\n", "a\nc\n", /changed near/],
  ["two lines would be joined", "a\n", "a\nb\n", "a", /changed near/],
  ["the file was deleted", "a\n", "b\n", undefined, /deleted or moved/],
  ["the file was created", undefined, "b\n", "a\n", /exists already/],
  ["a file to delete has changed", "a\n", undefined, "b\n", /not deleted/],
])("an edit collides if %s meanwhile, and no file changes", async (_, before, after, current, cause) => {
  const { workspace, change, at, snapshot } = workspaceWith({ a: current ?? "", other: "x" });
  if (current === undefined) rmSync(at("a"));
  const was = snapshot();
  const error = await workspace
    .apply([await change("other", "x", "y"), { path: at("a"), before, after }])
    .catch((it) => it);
  expect(error).toBeInstanceOf(Collision);
  expect(error.message).toMatch(cause);
  expect(snapshot()).toEqual(was);
});

test("edits that start together from one text all land", async () => {
  const { workspace, change, bytes } = workspaceWith({ a: TEN_LINES });
  const edits = await Promise.all([2, 5, 9].map((line) => change("a", `line ${line}`, `LINE ${line}`)));
  await Promise.all(edits.map((edit) => workspace.apply([edit])));
  expect(bytes("a").toString()).toBe(TEN_LINES.replaceAll(/line (?=[259])/g, "LINE "));
});

test("a shuffle of 100,000 lines ends, and each line keeps its own end", async () => {
  const lines = Array.from({ length: 100_000 }, (_, index) => `${index}${index % 3 ? "\n" : "\r\n"}`);
  const shuffled = lines.map((_, index) => lines[(index * 7919) % lines.length]).join("");
  const { edit, bytes } = workspaceWith({ a: lines.join("") });
  await edit("a", /[^]*/, shuffled.replaceAll("\r", ""));
  expect(bytes("a").equals(Buffer.from(shuffled))).toBe(true);
});

test("a line of 5 MB can be edited", async () => {
  const { edit, bytes } = workspaceWith({ a: `[${"1,".repeat(2_500_000)}2]` });
  await edit("a", "2", "3");
  expect(bytes("a").toString().slice(-6)).toBe("1,1,3]");
});

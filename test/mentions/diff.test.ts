import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WorkspaceMentions } from "../../extension/chat/mentions/workspace-mentions.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { folderWith, writeFiles } from "../support/sandbox.ts";
import { CANARY, numbered, project } from "./support.ts";

async function repository(files, { commits = true } = {}) {
  const made = await project(files);
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: made.root, stdio: "pipe" }).toString();
  git("init", "-q");
  if (commits)
    for (const args of [
      ["add", "-f", "."],
      ["commit", "-qm", "First"],
    ])
      git(...args);
  return { ...made, git, write: (files) => writeFiles(made.root, files) };
}

const patchesOf = (text) => [...text.matchAll(/^```diff\n([^]*?)^```$/gm)].map(([, patch]) => patch);
/** Git's own words, without its extra headers and with every range in full. */
const plain = (diff) =>
  diff
    .replace(/^(diff|index|new file|deleted file|similarity|rename) .*\n|\t$/gm, "")
    .replace(/^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@.*/gm, (_, a, b = ",1", c, d = ",1") => `@@ -${a}${b} +${c}${d} @@`);

test("staged and unstaged changes are what git shows, and new files follow", async () => {
  const lines = numbered(30);
  const { git, write, one, at } = await repository({
    "a b.txt": lines,
    "gone.txt": "x\n",
    "old.txt": numbered(9, "o"),
  });
  git("mv", "old.txt", "名.txt");
  write({ "a b.txt": lines.replace("line 2\n", "staged\n"), "名.txt": numbered(10, "o") });
  git("add", ".");
  write({
    "a b.txt": `${lines.replace("line 2\n", "staged\n")}no end`,
    "new/n.txt": "new\n",
    "p.png": Buffer.from([0]),
  });
  write({ "node_modules/x/index.js": "x" });
  rmSync(at("gone.txt"));
  const { text, label, notice } = await one("@diff");
  expect(patchesOf(text)).toEqual([
    plain(git("-c", "core.quotePath=false", "diff", "--cached")),
    plain(git("diff")),
    "--- /dev/null\n+++ b/new/n.txt\n@@ -0,0 +1,1 @@\n+new\n--- /dev/null\n+++ b/p.png\n(binary, or too large to compare)\n",
  ]);
  expect([label, notice]).toEqual(["diff (5 files)", undefined]);
});

test("a repository with no commit, and a root that is one of its folders", async () => {
  const { git, at } = await repository({ "sub/a.txt": "a\n", "sub/b.txt": "b\n", "c.txt": "c\n" }, { commits: false });
  git("add", "sub/a.txt", "c.txt");
  const mentions = new WorkspaceMentions({ workspace: new DiskWorkspace([at("sub")]) });
  const [{ text }] = await mentions.attach("@diff", { tokens: 99, countTokens: async () => 1 });
  expect(text.match(/^(\+\+\+|Git).*/gm)).toEqual([
    ...["Git diff: staged changes", "+++ b/a.txt"],
    ...["Git diff: new files that are not staged", "+++ b/b.txt"],
  ]);
});

test("unsaved text and conflicts count, and line ends alone do not", async () => {
  const { git, write, one, type } = await repository({ "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" });
  write({ "b.txt": "b\r\n" });
  expect((await one("@diff")).notice).toMatch(/^No text has changed/);
  write({ "c.txt": "theirs\n" });
  git("stash");
  write({ "c.txt": "ours\n" });
  git("commit", "-qam", "Ours");
  expect(() => git("stash", "pop")).toThrow();
  type("a.txt", "typed\n");
  expect((await one("@diff")).text).toMatch(/\+<{7}.*\n ours\n[^]*-a\n\+typed/);
});

test("secrets stay out when they are changed, deleted, renamed or linked to", async () => {
  const names = [".env", "a.env", "b.env", "c.pem", "private.txt"];
  const secrets = Object.fromEntries(names.map((name) => [name, numbered(20, `${name} ${CANARY}`)]));
  const { git, write, one, at } = await repository({ ...secrets, ".galerneignore": "private.txt\n", "ok.txt": "1\n" });
  git("mv", "a.env", "plain.txt");
  git("rm", "-q", "b.env");
  rmSync(at("c.pem"));
  write({ ".env": CANARY, "private.txt": CANARY, "new.env": CANARY, "plain.txt": CANARY, "ok.txt": "2\n" });
  symlinkSync(at(".env"), at("link.txt"));
  const { text, notice, paths } = await one("@diff");
  expect(text).not.toContain(CANARY);
  expect(paths).toEqual([at("ok.txt")]);
  expect(notice).toMatch(/^Left out, being secret.*\.env.* and 4 more\.$/);
});

test("it writes nothing in .git, and runs none of the programs that git itself would", async () => {
  const attributes = "*.txt filter=a diff=a\n*.md filter=b.c\n";
  const { git, write, one, at, state } = await repository({
    "a.txt": "a\n",
    "b.md": "b\n",
    ".gitattributes": attributes,
  });
  const marks = folderWith();
  const keys = ["core.fsmonitor", "filter.a.clean", "filter.b.c.process", "diff.a.textconv", "diff.external"];
  for (const key of keys) git("config", key, `touch ${join(marks, key)}; true`);
  git("config", "filter.a.required", "true");
  write({ "a.txt": "A\n" });
  for (const name of ["b.md", ".gitattributes"]) utimesSync(at(name), 1e9, 1e9);
  const snapshot = () =>
    readdirSync(at(".git"), { recursive: true }).map((name) => {
      const stats = statSync(at(`.git/${name}`));
      return [name, stats.mtimeMs, stats.isFile() && readFileSync(at(`.git/${name}`), "hex")];
    });

  const before = snapshot();
  expect((await one("@diff")).text).toContain("-a\n+A\n");
  expect([readdirSync(marks), snapshot()]).toEqual([[], before]);
  state.isTrusted = false;
  expect(await one("@diff")).toMatchObject({ text: "", notice: expect.stringContaining("Restricted Mode") });

  try {
    git("status");
  } catch {
    // These filters do not speak git's protocol.
  }
  expect(keys.slice(0, 3).filter((key) => !existsSync(join(marks, key)))).toEqual([]);
});

test("a large file leaves room for the others", async () => {
  const { write, one } = await repository({ "z.txt": "old\n" });
  write({ "a.lock": numbered(20_000), "z.txt": "new\n" });
  const { text, tokens, notice } = await one("@diff", 500);
  expect(text).toMatch(/-old\n\+new\n[^]*\+line \d+\n\(cut short\)/);
  expect([tokens <= 500, notice]).toEqual([true, "To fit, 1 of its 2 patches were cut short."]);
});

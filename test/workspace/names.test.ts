import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { workspaceWith } from "./support.ts";

function withLinks() {
  const files = { "outside.txt": "x", "root/a.txt": "a", "root/.git/config": "", "root/.env": "KEY=canary" };
  const ignored = { "root/.gitignore": "dist/\n", "root/dist/out.js": "" };
  const made = workspaceWith({ ...files, ...ignored }, ["root"]);
  const links = { out: "../outside.txt", up: "..", repo: ".git", env: ".env", built: "dist", broken: "../new.txt" };
  for (const [name, target] of Object.entries({ ...links, loop: "loop" })) symlinkSync(target, made.at(`root/${name}`));
  return made;
}

test.each([
  ["../outside.txt", /is outside the workspace/],
  ["sub/../../outside.txt", /is outside the workspace/],
  ["../root-beside/a.txt", /is outside the workspace/],
  ["out", /link out of the workspace/],
  ["up/new/file.txt", /link out of the workspace/],
  ["broken", /Cannot follow broken: no such file/],
  ["loop", /Cannot follow loop: too many symbolic links/],
  [".git/config", /version control/],
  [".GIT/hooks/pre-commit", /version control/],
  ["sub/.git", /version control/],
  [".git./config", /version control/],
  ["GIT~1/config", /version control/],
  [".g\u200cit/config", /version control/],
  ["repo/hooks/pre-commit", /version control/],
  [".env", /secrets/],
  ["env", /secrets/],
  ["new/.env.local", /secrets/],
  ["dist/out.js", /\.gitignore lists/],
  ["built/new.js", /\.gitignore lists/],
])("%s is neither read nor written", async (name, cause) => {
  const { workspace, at, snapshot } = withLinks();
  const [before, path] = [snapshot(), at(`root/${name}`)];
  await expect(workspace.resolve(name).then((path) => workspace.read(path))).rejects.toThrow(cause);
  await expect(workspace.apply([{ path, before: undefined, after: "x" }])).rejects.toThrow(cause);
  expect(snapshot()).toEqual(before);
});

test.each(["", "a\0b", "a\nb", "a/".repeat(1000)])("odd name %# is refused in one line", async (name) => {
  await expect(workspaceWith({}).workspace.resolve(name)).rejects.toThrow(/^.{1,80}$/);
});

test("git's folder is left alone under any name", async () => {
  const { workspace, at } = workspaceWith({ ".github/ci.yml": "" });
  execFileSync("git", ["init", "--quiet", "--separate-git-dir", at("store"), at(".")]);
  await expect(workspace.resolve("store/hooks/pre-commit")).rejects.toThrow(/version control/);
  expect(await workspace.resolve(".github/ci.yml")).toBe(at(".github/ci.yml"));
});

test("a file that has become a link since it was read is not followed out", async () => {
  const { workspace, at, change, bytes } = workspaceWith({ "root/a.txt": "x", "outside.txt": "x" }, ["root"]);
  const edit = await change("a.txt", "x", "y");
  rmSync(at("root/a.txt"));
  symlinkSync("../outside.txt", at("root/a.txt"));
  await expect(workspace.apply([edit])).rejects.toThrow(/link out of/);
  expect(bytes("outside.txt").toString()).toBe("x");
});

test("a root may itself be reached through a link", async () => {
  const { at, edit, bytes } = workspaceWith({ "real/a.txt": "x", "real/.gitignore": "*.log" }, ["link"]);
  symlinkSync("real", at("link"));
  await edit("a.txt", "x", "y");
  expect(bytes("real/a.txt").toString()).toBe("y");
  await expect(edit(at("real/a.log"), "", "y")).rejects.toThrow(/gitignore/);
});

test("of two roots with the same file, only the named one is edited, and a bare name is ambiguous", async () => {
  const files = { "A/x.py": "a", "B/x.py": "a", "B/lib/y.py": "" };
  const { workspace, at, edit, bytes } = workspaceWith(files, ["A", "B"]);
  await edit("B/x.py", "a", "b");
  expect([bytes("A/x.py").toString(), bytes("B/x.py").toString()]).toEqual(["a", "b"]);
  await expect(workspace.resolve("x.py")).rejects.toThrow("x.py is ambiguous. Name one of A/x.py, B/x.py.");
  await expect(workspace.resolve("new.py")).rejects.toThrow(/ambiguous/);
  expect(await workspace.resolve("lib/y.py")).toBe(at("B/lib/y.py"));
  expect(await workspace.resolve("lib/new.py")).toBe(at("B/lib/new.py"));
});

test("every name leads back to its path, with roots that share a name or hold one another", async () => {
  const roots = ["web/src", "api/src", "api", "other/api"];
  const paths = [...roots, ...roots.flatMap((root) => [`${root}/a.ts`, `${root}/src/a.ts`, `${root}/api/a.ts`])];
  const { workspace, at } = workspaceWith(Object.fromEntries(roots.map((root) => [`${root}/a.ts`, ""])), roots);
  for (const path of paths.map(at)) expect(await workspace.resolve(workspace.nameOf(path))).toBe(path);
  expect(workspace.nameOf(at("web/src/a.ts"))).toBe("web/src/a.ts");
});

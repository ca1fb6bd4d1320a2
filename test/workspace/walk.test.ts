import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { walk } from "../../extension/workspace/walk.ts";
import { folderWith } from "../support/sandbox.ts";

function project() {
  const names = [
    "b.py",
    "a.log",
    ".env",
    "local.py",
    "dist/deep/a.js",
    "node_modules/a/a.js",
    ".git/config",
    "sub/keep.log",
    "sub/a.log",
  ];
  const rules = {
    ".gitignore": "dist/\n*.log\nlocal.py\n",
    ".galerneignore": "!local.py\n!.env\n",
    "sub/.gitignore": "!keep.log",
  };
  const root = folderWith({ ...Object.fromEntries(names.map((name) => [name, ""])), ...rules });
  symlinkSync(folderWith({ "outside.py": "" }), join(root, "out"));
  symlinkSync(".", join(root, "loop"));
  return root;
}

const walked = async (root, start = "") =>
  (await Array.fromAsync(walk(root, join(root, start)))).map((path) => relative(root, path));

test("the walk leaves out secrets, ignored files, foreign folders and links", async () => {
  expect(await walked(project())).toEqual([
    ".galerneignore",
    ".gitignore",
    "b.py",
    "local.py",
    "sub/.gitignore",
    "sub/keep.log",
  ]);
});

test.each([
  ["sub", ["sub/.gitignore", "sub/keep.log"]],
  ["b.py", ["b.py"]],
  ...["a.log", ".env", "dist/deep", "node_modules/a", "out", "out/outside.py", "missing"].map((start) => [start, []]),
])("a walk from %s keeps the rules above it", async (start, expected) => {
  expect(await walked(project(), start)).toEqual(expected);
});

test("a root may itself be a link", async () => {
  const link = join(folderWith(), "link");
  symlinkSync(folderWith({ "a.py": "" }), link);
  expect(await walked(link)).toEqual(["a.py"]);
});

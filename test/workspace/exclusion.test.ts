import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { whyExcluded } from "../../extension/workspace/exclusion.ts";
import { folderWith } from "../support/sandbox.ts";

const RULES = {
  ".gitignore": "\uFEFFdist/\r\n*.log\r\nlocal.py\r\n",
  ".galerneignore": "private/\n!local.py\n!.env\n",
  "dist/deep/.gitignore": "!a.js\n",
  "sub/.gitignore": "!keep.log\n/here.txt\n",
};

test.each([
  [".env", /secrets/],
  ["api/.ENV.production", /secrets/],
  ["certs/server.pem", /secrets/],
  ["home/.aws/credentials", /secrets/],
  ["dist/deep/a.js", /^.gitignore/],
  ["sub/a.log", /^.gitignore/],
  ["sub/here.txt", /^sub.\.gitignore/],
  ["private/a.py", /^.galerneignore/],
])("%s is excluded", async (file, reason) => {
  const root = folderWith(RULES);
  expect(await whyExcluded(join(root, file), root)).toMatch(reason);
});

test.each([
  ".env.example",
  "env.py",
  "key.ts",
  "sub/keep.log",
  "here.txt",
  "local.py",
  "../outside.log",
  "..dots/a.py",
  "...",
])("%s is not", async (file) => {
  const root = folderWith(RULES);
  expect(await whyExcluded(join(root, file), root)).toBeUndefined();
});

test("a link to an ignored file is excluded, from the moment that the rule is saved", async () => {
  const root = folderWith({ "data/a.txt": "" });
  symlinkSync("data/a.txt", join(root, "link.txt"));
  expect(await whyExcluded(join(root, "link.txt"), root)).toBeUndefined();
  writeFileSync(join(root, ".gitignore"), "data");
  expect(await whyExcluded(join(root, "link.txt"), root)).toMatch(/gitignore/);
});

test("a link whose file is gone is excluded, since its tab may still show a secret", async () => {
  const root = folderWith();
  symlinkSync(".env", join(root, "settings.py"));
  expect(await whyExcluded(join(root, "settings.py"), root)).toMatch(/link to a file that is gone/);
});

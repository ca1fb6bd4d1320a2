import { join } from "node:path";
import { expect, test } from "vitest";
import { targetOf } from "../../extension/chat/code-target.ts";
import { FileNames } from "../../extension/chat/links.ts";
import { scriptedModel, windowWith } from "./support.ts";

const FILES = { "src/app.ts": "a\n", "src/deep/util.py": "b\n", "lib/open.ts": "c\n", "README.md": "d\n" };

test("an answer links the files that its prose names, and a shown one by its bare name", async () => {
  const text =
    "See `src/app.ts:12`, util.py:3-5 and README.md. Not open.ts, os.path, src/, ../x.ts or\n```\nlib/open.ts\n```";
  const window = await windowWith({ files: FILES, model: scriptedModel(() => text) });
  expect((await window.ask("@src/deep/util.py")).answer.links).toEqual(["src/app.ts:12", "util.py:3-5", "README.md"]);
  const names = new FileNames(window.workspace, window.chat.conversation.turns);
  expect(await names.placeOf("util.py:3-5")).toEqual({
    path: join(window.root, "src/deep/util.py"),
    lines: { first: 3, last: 5 },
  });
  expect(await names.placeOf(import.meta.filename)).toBeUndefined();
});

test.each([
  ["ts src/app.ts", "", "src/app.ts"],
  ["ts:src/app.ts:10-24", "", "src/app.ts"],
  ["src/app.ts", "", "src/app.ts"],
  ['ts title="my app.ts"', "", "my app.ts"],
  ["python src/new.py", "", "src/new.py"],
  ["ts", "// File: src/app.ts\nlet a;", "src/app.ts"],
  ["diff", "--- a/src/app.ts\n+++ b/src/app.ts\n@@\n", "src/app.ts"],
  ["ts open.ts", "", "lib/open.ts"],
  ["python", "# main.py\nx = 1", "lib/open.ts"],
  ["python3.12", "", "lib/open.ts"],
  ["vb.net", "", "lib/open.ts"],
  ["html/css", "", "lib/open.ts"],
  ["", "", "lib/open.ts"],
])("with lib/open.ts shown, a block of %j and %j is for %s", async (info, code, name) => {
  const { workspace, root } = await windowWith({ files: FILES });
  const shown = { path: join(root, "lib/open.ts"), selection: { first: 0, last: 0 } };
  const target = await targetOf({ info, code }, new FileNames(workspace, []), workspace, shown);
  expect(target).toEqual(name === "lib/open.ts" ? shown : { path: join(root, name) });
});

test.each([
  ["sh ../outside.sh", /outside the workspace/],
  ["sh .git/hooks/pre-commit", /version control/],
  ["sh", /names no file/],
])("a block of %j has no target", async (info, reason) => {
  const { workspace } = await windowWith({ files: FILES });
  await expect(targetOf({ info, code: "" }, new FileNames(workspace, []), workspace, undefined)).rejects.toThrow(
    reason,
  );
});

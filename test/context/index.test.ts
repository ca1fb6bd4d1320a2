import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Indexer } from "../../extension/context/index/indexer.ts";
import { summarize } from "../../extension/context/index/summary.ts";
import { SymbolIndex } from "../../extension/context/index/symbol-index.ts";
import { hashOf } from "../../extension/context/text/words.ts";
import { folderWith, writeFiles } from "../support/sandbox.ts";
import { editAt, grammars, openAt, textOf, workspace } from "./support.ts";

const define = (parameter) => `def load(${parameter}):\n    pass\n`;
const USE = ["a.py", "def f():\n    load(‸"];
const NO_WINDOWS = { without: ["similar"] };

test("the index follows files that are created, changed and deleted, and parses no others", async () => {
  const { root, at, context, snippets, parsed } = await workspace({ "other.py": "" });
  for (const version of ["first", "second"]) {
    writeFiles(root, { "lib/deep/b.py": define(version) });
    await context.changed([root]);
    expect(textOf(await snippets(...USE, NO_WINDOWS), "definitions")).toBe(`def load(${version}):\n`);
  }
  expect(parsed).toEqual(["other.py", "lib/deep/b.py", "lib/deep/b.py"].map(at));
  rmSync(at("lib"), { recursive: true });
  await context.changed([at("lib")]);
  expect(context.library.index.paths()).toEqual([at("other.py")]);
});

test("a change that nobody reported shows no stale lines, and is then taken in", async () => {
  const { root, context, snippets } = await workspace({ "b.py": define("old") });
  await snippets(...USE);
  writeFiles(root, { "b.py": `\n\n${define("fresh")}` });
  expect(await snippets(...USE)).toEqual([]);
  await context.changed([]);
  expect(textOf(await snippets(...USE, NO_WINDOWS), "definitions")).toBe("def load(fresh):\n");
});

test.each(["b.py", "link.py"])("a text opened as %s hides the disk's until it is closed", async (name) => {
  const { at, context, snippets } = await workspace({ "b.py": define("saved") });
  symlinkSync("b.py", at("link.py"));
  context.open(at(name), define("unsaved"));
  const text = textOf(await snippets(...USE, { definitions: [{ path: at("b.py"), line: 0, column: 4 }] }));
  expect(text).toContain("load(unsaved)");
  expect(text).not.toContain("load(saved)");
  context.open(at(name), undefined);
  expect(await snippets(...USE)).toEqual([]);
  context.close(at(name));
  expect(textOf(await snippets(...USE))).toContain("load(saved)");
});

test("two roots with the same file name stay apart", async () => {
  const { root, context, parsed } = await workspace({ "x.py": define("in_a") });
  const other = folderWith({ "x.py": define("in_b") });
  const seenFrom = async (folder) => {
    const place = openAt(context, join(folder, "main.py"), "from x import load\nload(‸");
    return textOf(
      await context.snippets({ ...place, shown: { first: 0, last: 1 }, tokens: 200, ...NO_WINDOWS }),
      "definitions",
    );
  };
  await context.setRoots([root, other]);
  context.open(join(other, "x.py"), define("in_b"));
  context.edit(join(other, "x.py"), [editAt(0, 13, "_edited")]);
  expect([await seenFrom(root), await seenFrom(other)]).toEqual(["def load(in_a):\n", "def load(in_b_edited):\n"]);
  expect(parsed).toHaveLength(2);
  await context.setRoots([other]);
  expect(context.library.index.paths()).toEqual([join(other, "x.py")]);
});

const CANARY = "def load(CANARY):\n    pass\n";

/** Offers `path` by every way in: as a tab, an edit, a server's answer, and the file at the cursor. */
async function leaksFrom({ context, snippets }, path) {
  const ask = () => snippets(...USE, { definitions: [{ path, line: 0, column: 4 }] });
  const closed = await ask();
  context.open(path, CANARY, "python");
  context.edit(path, [editAt(1, 8, "\n".repeat(9) + "load(")]);
  const own = await context.snippets({ path, line: 10, column: 5, shown: { first: 9, last: 10 }, tokens: 500 });
  return [closed, await ask(), own].map((found) => textOf(found).includes("CANARY"));
}

test("an ordinary file comes through by every way", async () => {
  const shop = await workspace({ "b.py": CANARY });
  expect(await leaksFrom(shop, shop.at("b.py"))).toEqual([true, true, true]);
});

test.each([".env", "ignored.py", "sub/private.py", "node_modules/b.py", "to-env.py", "to-ignored.py", "out/b.py"])(
  "%s comes through by none",
  async (name) => {
    const hidden = [".env", "ignored.py", "sub/private.py", "node_modules/b.py"].map((file) => [file, CANARY]);
    const shop = await workspace({
      ...Object.fromEntries(hidden),
      ".gitignore": "ignored.py",
      "sub/.galerneignore": "private.py",
    });
    symlinkSync(".env", shop.at("to-env.py"));
    symlinkSync("ignored.py", shop.at("to-ignored.py"));
    symlinkSync(folderWith({ "b.py": CANARY }), shop.at("out"));
    await shop.context.changed([shop.root, shop.at(name)]);
    expect(await leaksFrom(shop, shop.at(name))).toEqual([false, false, false]);
    expect(shop.parsed).not.toContain(shop.at(name));
  },
);

test.each([".gitignore", ".galerneignore"])("a rule in %s holds at once, and ends with the file", async (name) => {
  const { root, at, context, snippets } = await workspace({ "lib/b.py": CANARY });
  expect(textOf(await snippets(...USE))).toContain("CANARY");
  writeFiles(root, { [name]: "lib/" });
  const indexing = context.changed([at(name)]);
  expect(await snippets(...USE)).toEqual([]);
  await indexing;
  expect(context.library.index.defining("load")).toEqual([]);
  rmSync(at(name));
  await context.changed([at(name)]);
  expect(textOf(await snippets(...USE))).toContain("CANARY");
});

test("huge, minified, binary and deeply nested files are survived, and the limits are named", async () => {
  const nested = `x = ${"[\n".repeat(20_000)}${"]\n".repeat(20_000)}`;
  const minified = "a=1;".repeat(50_000);
  const { at, context, notices, snippets, surroundings } = await workspace({
    "huge.js": "a=1;".repeat(1_250_000),
    "min.js": minified,
    "image.py": Buffer.from([0x89, 0, 1, 2]),
    "nested.py": nested + define("after_nesting"),
  });
  expect(context.library.index.paths()).toEqual([at("nested.py")]);
  expect(textOf(await snippets(...USE))).toContain("after_nesting");
  expect(await snippets("min.js", `${minified}‸`)).toEqual([]);
  expect(await surroundings("deep.js", `${"if (a) {\n".repeat(5000)}‸\n${"}\n".repeat(5000)}`)).toEqual({
    emptyBlockHeader: 4999,
  });
  expect(notices).toEqual(
    [/1000000 bytes.*huge.js/, /500 characters.*min.js/, /min.js.*minified/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
});

test("a grammar that throws leaves lexical context, and a notice without code", async () => {
  const parse = (text) => {
    throw new TypeError(text);
  };
  const { snippets, notices } = await workspace(
    { "b.py": "dial(gateway)\nwanted()\n" },
    { load: async () => ({ parse }) },
  );
  expect(textOf(await snippets("a.py", "dial(gateway)\n‸"), "similar")).toContain("wanted()");
  expect(notices).toEqual(
    [/python grammar failed.*b\.py/, /a\.py.*python grammar failed/].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(notices.join()).not.toContain("gateway");
});

test("the index stops at its most files, and says so", async () => {
  const [index, notices] = [new SymbolIndex(), []];
  const indexer = new Indexer(
    index,
    (path) => summarize(path, grammars),
    { onNotice: (notice) => notices.push(notice) },
    2,
  );
  await indexer.setRoots([folderWith({ a: "", b: "", c: "", d: "" })]);
  expect([index.size, notices]).toEqual([2, [expect.stringContaining("stops at 2 files")]]);
});

test("a file that is saved over and over does not crowd others out of a word's list", async () => {
  const index = new SymbolIndex();
  const summary = { stamp: "", words: [hashOf("word")], defined: [], outline: "[]" };
  for (const path of [...Array(600).fill("/a"), "/b"]) {
    index.set(path, summary);
    await index.sweep();
  }
  expect(index.mentioning(hashOf("word")).map(({ path }) => path)).toEqual(["/a", "/b"]);
});

test.each([[[".env"]], [[".env", "link.py"]]])(
  "a tab on a link to a secret stays out once %s is gone",
  async (gone) => {
    const { at, context, snippets } = await workspace({ ".env": "", "b.py": "" });
    symlinkSync(".env", at("link.py"));
    context.open(at("link.py"), define("canary"));
    context.open(at("b.py"), define("plain"));
    for (const name of gone) rmSync(at(name));
    await context.changed(gone.map(at));
    const text = textOf(await snippets(...USE));
    expect([text.includes("plain"), text.includes("canary")]).toEqual([true, false]);
  },
);

import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Document } from "../../extension/context/files/document.ts";
import { LANGUAGES } from "../../extension/context/syntax/languages.ts";
import { isDefinition } from "../../extension/context/syntax/outline.ts";
import { FIXTURES } from "./fixtures.ts";
import { editAt, grammars, textOf, workspace } from "./support.ts";

async function documentOf(language, text) {
  const document = new Document("a", language, text, expect.fail);
  await document.loadSyntax(grammars);
  return document;
}

const treeOf = (document) => document.withSyntax((syntax) => syntax.tree().rootNode);

describe.each(Object.keys(LANGUAGES))("%s", (language) => {
  const { library, user, outline, signature, header } = FIXTURES[language];

  test("definitions and their members are found", async () => {
    const entries = (await documentOf(language, library[1])).outline().filter(isDefinition);
    expect(entries.map(({ kind, name }) => `${kind} ${name}`).join(", ")).toBe(outline);
  });

  test("a name near the cursor brings its signature and no body", async () => {
    const { snippets, notices } = await workspace({ [library[0]]: library[1] });
    const text = textOf(await snippets(...user, { without: ["similar"] }), "definitions");
    expect(text).toContain(signature);
    expect(text).not.toContain("hidden");
    expect(notices).toEqual([]);
  });

  test("an import leads to its file", async () => {
    const { snippets, at } = await workspace({ [library[0]]: library[1] });
    const found = await snippets(...user, { without: ["definitions", "similar"] });
    // A Swift module is a folder of files with other names.
    const expected = language === "swift" ? [] : [at(library[0])];
    expect(found.filter(({ source }) => source === "imports").map(({ path }) => path)).toEqual(expected);
  });

  test("an empty block has its header, and one with a statement has none", async () => {
    const { surroundings } = await workspace();
    expect(await surroundings(...user)).toEqual({ emptyBlockHeader: header });
    expect(await surroundings(user[0], user[1].replace(/^(\s*)‸/m, "$1‸\n$1work()"))).toEqual({});
    expect(await surroundings(user[0], user[1].replace(/^(\s*)‸/m, "$1work()\n$1‸"))).toEqual({});
  });

  test("after any edits the tree and the outline are those of a fresh parse", async () => {
    const pieces = ["", "\n", "\r\n", "x", "😀", '"', "{", "}", "(", "  ", "/*", ...library[1].split(/(?<=\n)/)];
    const step = fc.tuple(fc.nat(12), fc.nat(20), fc.nat(2), fc.nat(20), fc.constantFrom(...pieces), fc.boolean());
    let compared = 0;
    const agrees = async (document, text) => {
      const fresh = await documentOf(language, text);
      expect(document.lines).toEqual(fresh.lines);
      // Where a text has errors, tree-sitter's recovery depends on the tree that it started from.
      if (!treeOf(fresh).hasError) {
        expect(treeOf(document).toString()).toBe(treeOf(fresh).toString());
        expect(document.outline()).toEqual(fresh.outline());
        compared++;
      }
      expect(fresh.lines.map((_, line) => document.wordsOn(line))).toEqual(
        fresh.lines.map((_, line) => fresh.wordsOn(line)),
      );
      fresh.close();
    };
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 5 }), async (steps) => {
      let text = library[1];
      const document = await documentOf(language, text);
      const placeOf = (offset) => {
        const lines = text.slice(0, offset).split("\n");
        return { line: lines.length - 1, column: lines.at(-1).length };
      };
      const replace = (from, to, piece) => {
        const start = placeOf(from);
        document.edit(editAt(start.line, start.column, piece, placeOf(to)), 0);
        const undo = [from, from + piece.replace("\r", "").length, text.slice(from, to)];
        text = text.slice(0, from) + piece.replace("\r", "") + text.slice(to);
        return undo;
      };
      const offsetOf = (line, column) =>
        Math.min(text.length, text.split("\n").slice(0, line).join("\n").length + column);
      document.outline();
      const undos = [];
      for (const [line, column, lines, columns, piece, isLookedAt] of steps) {
        const from = offsetOf(line, column);
        undos.unshift(replace(from, Math.max(from, offsetOf(line + lines, columns)), piece));
        if (isLookedAt) document.outline();
      }
      await agrees(document, text);
      for (const undo of undos) replace(...undo);
      await agrees(document, library[1]);
      document.close();
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
    expect(compared).toBeGreaterThan(40);
  });
});

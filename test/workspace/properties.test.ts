import * as fc from "fast-check";
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { merge } from "../../extension/workspace/text/merge.ts";
import { replacementsBetween } from "../../extension/workspace/text/replacements.ts";
import { rewrite } from "../../extension/workspace/text/rewrite.ts";
import { inverse } from "../../extension/workspace/workspace.ts";
import { latin1, workspaceWith } from "./support.ts";

const SEEDED = { seed: 5, numRuns: 1000 };
const UNICODE = ["", "x", "\t", "é", "😀", "\u2028", "\uFFFD", "\u0a0d"];
const utf16be = (text) => Buffer.from(text, "utf16le").swap16();

/** `words` are a line's possible contents. In the last two they are the bytes themselves. */
const ENCODINGS = [
  { bom: "", encode: (text) => Buffer.from(text), words: UNICODE },
  { bom: "\uFEFF", encode: (text) => Buffer.from(text), words: UNICODE },
  { bom: "\uFEFF", encode: (text) => Buffer.from(text, "utf16le"), words: UNICODE },
  { bom: "\uFEFF", encode: utf16be, words: UNICODE },
  { bom: "", encode: latin1, words: ["", "x", "\xa9", "caf\xe9", "\x81\x85"], isLegacy: true },
  { bom: "", encode: latin1, words: ["", "x", "\x95\x5c", "\x83\x7b\x82\xa0"], isLegacy: true },
];

/** Lines that each say what becomes of them. Their numbers keep them apart, so only one edit fits. */
const plans = fc.constantFrom(...ENCODINGS).chain((encoding) =>
  fc.subarray(["\n", "\r\n", "\r"], { minLength: 1 }).chain((ends) => {
    const line = fc.record({
      word: fc.constantFrom(...encoding.words),
      end: fc.constantFrom(...ends),
      isKept: fc.oneof(fc.constant(true), fc.boolean()),
      added: fc.array(fc.constantFrom(...(encoding.isLegacy ? ["y"] : UNICODE)), { maxLength: 2 }),
    });
    return fc.record({
      encoding: fc.constant(encoding),
      lines: fc.array(line, { minLength: 1 }),
      hasTail: fc.boolean(),
    });
  }),
);

test("an edit changes no byte outside it, and its inverse restores every byte", async () => {
  const { workspace, at, bytes } = workspaceWith({});
  const counts = { applied: 0, legacy: 0, refused: 0 };
  const property = fc.asyncProperty(plans, async ({ encoding: { bom, encode, isLegacy }, lines, hasTail }) => {
    const tail = hasTail ? "no newline" : "";
    const old = lines.map(({ word, end }, index) => `${index}${word}${end}`);
    const original = encode(bom + old.join("") + tail);
    writeFileSync(at("a"), original);
    const before = await workspace.read(at("a"));
    const seen = before.split("\n");
    const edited = (kept, end) =>
      lines.map(
        ({ isKept, added }, index) => added.map((word) => `+${word}${end}`).join("") + (isKept ? kept(index) : ""),
      );
    const after = edited((index) => `${seen[index]}\n`, "\n").join("") + tail;

    const applying = workspace.apply([{ path: at("a"), before, after }]);
    if (isLegacy && lines.some(({ isKept, word }) => !isKept && /[\x80-\xff]/.test(word))) {
      await expect(applying).rejects.toThrow(/not UTF-8/);
      counts.refused++;
    } else {
      const applied = await applying;
      // A new line may end in any way that the file's own lines do.
      const hex = (text) => encode(text).toString("hex");
      const anyEnd = `(${[...new Set(lines.map(({ end }) => hex(end)))].join("|")})`;
      const expected = (bom + edited((index) => old[index], "§").join("") + tail).split("§").map(hex).join(anyEnd);
      expect(bytes("a").toString("hex")).toMatch(new RegExp(`^${expected}$`));
      await workspace.apply(inverse(applied));
      counts[isLegacy ? "legacy" : "applied"]++;
    }
    expect(bytes("a")).toEqual(original);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 150 });
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(10);
});

const textOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: "max" }).map((it) => it.join(""));
const repetitive = textOf("a", "b", "😀", "😁", "\u{1FA00}", "\n", "\n");

test("any text can become any other, with repeated and empty lines", async () => {
  const property = fc.property(textOf("a", "b", "\n", "\r", "\r\n"), repetitive, (original, after) => {
    expect(
      rewrite("a", Buffer.from(original), after)
        .toString()
        .split(/\r\n?|\n/),
    ).toEqual(after.split("\n"));
  });
  await fc.assert(property, SEEDED);
});

test("an editor's replacements give the new text, and split no character", async () => {
  const property = fc.property(repetitive, repetitive, (before, after) => {
    const offsetOf = ({ line, column }) => before.split("\n", line).reduce((sum, it) => sum + it.length + 1, column);
    let text = before;
    for (const { start, end, text: added } of replacementsBetween(before, after).reverse()) {
      const pieces = [text.slice(0, offsetOf(start)), added, text.slice(offsetOf(end))];
      expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
      text = pieces.join("");
    }
    expect(text).toBe(after);
  });
  await fc.assert(property, SEEDED);
});

test("a merge loses no line that a side wrote, and without a collision brings back none that a side deleted", async () => {
  const fate = fc.constantFrom("keep", "keep", "keep", "keep", "drop", "change", "add");
  let collisions = 0;
  const property = fc.property(fc.array(fc.tuple(fate, fate)), (fates) => {
    const version = (line, side) => ({ keep: [line], drop: [], change: [side + line], add: [side + line, line] });
    const base = fates.map((_, index) => `:${index}\n`);
    const sides = [0, 1].map((side) => base.flatMap((line, index) => version(line, side)[fates[index][side]]));
    const { text, collidesAt } = merge(base.join(""), ...sides.map((lines) => lines.join("")));
    const merged = text.match(/.*\n/g) ?? [];
    const written = sides.flat().filter((line) => !base.includes(line));
    const untouched = base.filter((line) => sides.every((lines) => lines.includes(line)));
    expect(merged).toEqual(expect.arrayContaining([...written, ...untouched]));
    if (collidesAt !== undefined) return void collisions++;
    expect(merged).toHaveLength(written.length + untouched.length);
    for (const lines of sides) {
      expect(merged.filter((line) => lines.includes(line))).toEqual(lines.filter((line) => merged.includes(line)));
    }
  });
  await fc.assert(property, SEEDED);
  expect(collisions).toBeGreaterThan(100);
  expect(collisions).toBeLessThan(900);
});

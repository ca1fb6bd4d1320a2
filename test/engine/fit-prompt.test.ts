import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fitPrompt, type Hole, type InfillFormat } from "../../engine/text/infill.ts";
import { SEEDED } from "../support/tokenizer-properties.ts";

/** The hole that `fitPrompt` settles on, where a token is a UTF-16 unit. */
function fit(gap: Partial<Hole>, budget: number): Hole & { tokens: number } {
  let last!: Hole;
  const format: InfillFormat = {
    name: "qwen",
    encode(hole) {
      last = hole;
      return Array([...hole.files.map(({ text }) => text), hole.prefix, hole.typed, hole.suffix].join("").length);
    },
  };
  const hole = { repository: "r", path: "p", files: [], prefix: "", typed: "", suffix: "", ...gap };
  const tokens = fitPrompt(format, hole, budget).length;
  return { ...last, tokens };
}

const lines = (count: number, end = "\n") => Array.from({ length: count }, (_, i) => `line ${i}${end}`).join("");

test("other files go first, the earliest before the rest", () => {
  const gap = { files: ["a", "b", "c"].map((path) => ({ path, text: lines(10) })), prefix: lines(5), suffix: lines(5) };
  expect(fit(gap, 299)).toMatchObject(gap);
  expect(fit(gap, 298)).toMatchObject({ ...gap, files: gap.files.slice(1) });
  expect(fit(gap, 75)).toMatchObject({ ...gap, files: [] });
});

test.each(["\n", "\r\n"])("then distant lines, whole, when they end in %j", (end) => {
  const { prefix, suffix } = fit({ prefix: `${lines(500, end)}x = f(`, suffix: `)${end}${lines(500, end)}` }, 1000);
  expect(prefix).toMatch(/^(line \d+\r?\n){30,}x = f\($/);
  expect(suffix).toMatch(/^\)(\r?\nline \d+){10,}$/);
});

test("a long suffix does not cost a short prefix its lines", () => {
  const prefix = "import os\n\ndef main(";
  expect(fit({ prefix, suffix: lines(5000) }, 500).prefix).toBe(prefix);
});

test("a cursor in one giant line keeps the text beside it", () => {
  const { prefix, suffix } = fit({ prefix: `${"a,".repeat(5000)}f(`, suffix: `)${",b".repeat(5000)}` }, 500);
  expect(prefix).toMatch(/.{100}f\($/);
  expect(suffix).toMatch(/^\).{30}/);
});

test("what remains fits, touches the cursor and holds no half of a character", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "bcd", "🙂", "🙂🙂", "\n", "\r\n"), size: "medium" });
  const property = fc.property(text, text, fc.integer({ min: 2, max: 100 }), (prefix, suffix, budget) => {
    const kept = fit({ prefix, suffix, typed: "ab" }, budget);
    expect(kept.tokens).toBeLessThanOrEqual(budget);
    expect(kept.typed).toBe("ab");
    expect(prefix.endsWith(kept.prefix) && suffix.startsWith(kept.suffix)).toBe(true);
    expect(kept.prefix.isWellFormed() && kept.suffix.isWellFormed()).toBe(true);
  });
  await fc.assert(property, SEEDED);
});

test.each([300, 500, 1000])("what is kept stays the same while a few tokens are typed, within %i", (budget) => {
  for (let filler = 0; filler < 100; filler++) {
    const gap = { prefix: lines(100) + "x".repeat(filler), suffix: lines(20) };
    const kept = (typed: string) => ({ ...fit({ ...gap, typed }, budget), typed: "", tokens: 0 });
    expect(kept("y".repeat(budget / 20))).toEqual(kept(""));
  }
});

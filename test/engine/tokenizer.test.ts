import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ModelFile } from "../../engine/store/model-file.ts";
import { mergePairs } from "../../engine/text/merge.ts";
import { SPLITTERS, wordSplitter } from "../../engine/text/splitters.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import golden from "../golden/tokenizers.json";
import { STARTER_GGUF } from "../support/models.ts";
import { SEEDED, testTokenizer } from "../support/tokenizer-properties.ts";

const tokenizer = new Tokenizer((await ModelFile.open(STARTER_GGUF)).vocabulary);
const WITHOUT_TOKEN = [0x04, 0x06, 0x13, 0x14, 0x16, 0x1d].map((byte) => String.fromCharCode(byte));

describe("SmolLM2", () => {
  testTokenizer(tokenizer, golden.ids.smollm2, (text) => [...text].filter((c) => !WITHOUT_TOKEN.includes(c)).join(""));
});

test("a text past the limit is refused", () => {
  expect(() => tokenizer.encode("a".repeat(5 * 2 ** 20))).toThrow("Send a part of it.");
});

test("normalization orders a flood of combining marks only 64 at a time, which keeps it linear", () => {
  const [above, below] = ["\u0301", "\u0323"];
  const words = wordSplitter(SPLITTERS.get("qwen2")!)((above + below).repeat(96));
  expect(words.join("")).toBe((below.repeat(32) + above.repeat(32)).repeat(3));
});

describe("merging", () => {
  function naive(symbols: string[], ranks: Map<string, number>): string[] {
    const offers = symbols.slice(1).map((right, i) => ranks.get(`${symbols[i]} ${right}`) ?? Infinity);
    const at = offers.indexOf(Math.min(...offers));
    if (!Number.isFinite(offers[at])) return symbols;
    return naive(symbols.toSpliced(at, 2, symbols[at] + symbols[at + 1]), ranks);
  }

  test("agrees with the plain rule: the lowest rank first, then the leftmost", async () => {
    const letter = fc.constantFrom("a", "b");
    const piece = fc.string({ unit: letter, minLength: 1, maxLength: 3 });
    const merge = fc.tuple(piece, piece, fc.nat(4)).map(([left, right, rank]) => [`${left} ${right}`, rank] as const);
    const property = fc.property(
      fc.array(letter, { size: "medium" }),
      fc.array(merge, { minLength: 40 }),
      (word, merges) => {
        const ranks = new Map(merges);
        expect(mergePairs([...word], (left, right) => ranks.get(`${left} ${right}`))).toEqual(naive(word, ranks));
      },
    );
    await fc.assert(property, SEEDED);
  });

  test("looks up fewer than three pairs a symbol, however long the word", () => {
    let lookups = 0;
    const merged = mergePairs(Array(2 ** 16).fill("a"), (left, right) => {
      lookups++;
      return left.length + right.length <= 16 ? left.length + right.length : undefined;
    });
    expect(merged).toHaveLength(2 ** 12);
    expect(lookups).toBeLessThan(3 * 2 ** 16);
  });
});

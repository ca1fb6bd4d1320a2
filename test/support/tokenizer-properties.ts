import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Tokenizer } from "../../engine/text/tokenizer.ts";
import { toBytes } from "../../engine/text/vocabulary.ts";
import corpus from "../golden/corpus.json";

export const SEEDED = { seed: 1, numRuns: 300 };

export function bytesOf(tokenizer: Tokenizer, ids: readonly number[]): string {
  return ids.map((id) => tokenizer.bytes(id)).join("");
}

/** Mixtures of code, white space, any Unicode, and the spellings of the vocabulary's control tokens. */
export function texts(tokenizer: Tokenizer): fc.Arbitrary<string> {
  const markers = tokenizer.vocabulary.pieces.filter((_, id) => !tokenizer.isText(id)).slice(0, 30);
  const fragment = fc.oneof(
    fc.string(),
    fc.string({ unit: "grapheme" }),
    fc.constantFrom(" ", "    ", "\t", "\n", "\r\n", "\ufeff", "'s", " retu", "self.", "1234", "=>", "é", "大"),
    fc.constantFrom(...markers),
  );
  return fc.array(fragment).map((fragments) => fragments.join(""));
}

/** Declares the tests that every tokenizer must pass. `lossy` gives what its reference, too, makes of a text. */
export function testTokenizer(tokenizer: Tokenizer, reference: number[][], lossy = (text: string) => text): void {
  const roundTrips = (text: string) => {
    expect(bytesOf(tokenizer, tokenizer.encode(text, { continuation: true }))).toBe(toBytes(lossy(text)));
  };

  test("the corpus gives the reference's ids", () => {
    expect(corpus.map((text) => tokenizer.encode(text))).toEqual(reference);
  });

  test("tokens spell the text that they came from", async () => {
    corpus.forEach(roundTrips);
    await fc.assert(fc.property(texts(tokenizer), roundTrips), SEEDED);
  });

  test("text never gives a control token", async () => {
    const anyCodeUnits = fc.uint16Array().map((units) => String.fromCharCode(...units));
    const onlyText = (text: string) => tokenizer.encode(text).every((id) => tokenizer.isText(id));
    await fc.assert(fc.property(fc.oneof(texts(tokenizer), anyCodeUnits), onlyText), SEEDED);
  });
}

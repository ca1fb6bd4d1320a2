import { expect, test } from "vitest";
import { ChunkSize } from "../../engine/decode/chunk-size.ts";

test("chunks grow on a quick device and shrink on a slow one, within bounds", () => {
  const chunk = new ChunkSize({ targetMs: 200, smallest: 64 }, 256);
  const sizes = [10, 10, 10, 150, 900, 900, 900].map((milliseconds) => {
    chunk.record(chunk.tokens, milliseconds);
    return chunk.tokens;
  });
  expect(sizes).toEqual([128, 256, 256, 256, 128, 64, 64]);
});

test("a quick step of one token says nothing of a whole chunk", () => {
  const chunk = new ChunkSize({ targetMs: 200, smallest: 64 }, 256);
  chunk.record(1, 5);
  expect(chunk.tokens).toBe(64);
});

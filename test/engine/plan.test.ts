import { expect, test } from "vitest";
import { plan } from "../../engine/service/loaded-model.ts";

const GIB = 2 ** 30;
/** A sequence of 4,096 tokens takes 1 GiB. */
const file = { bytes: 6 * GIB, config: { trainedContext: 8192, layers: 64, kvHeads: 8, headSize: 128 } };

test.each([
  [64, 4],
  [12, 3],
  [8, 2],
])("%i GiB of memory give %i sequences", (memory, sequences) => {
  const request = { hardware: { device: "cpu", memoryBytes: memory * GIB } };
  expect(plan(file as never, request as never)).toEqual({ context: 4096, sequences });
});

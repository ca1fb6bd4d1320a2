import { afterAll, describe, expect, test } from "vitest";
import { expectOutput, uploaded } from "../../bench/gpu/checks/check.ts";
import { dequantize } from "../../bench/gpu/checks/dequantize.ts";
import { rowsInMemory } from "../../bench/seeded/weights.ts";
import { openGpu } from "../../engine/gpu/adapter.ts";
import { Batch } from "../../kernels/batch.ts";
import { embed } from "../../kernels/embed/embed.ts";
import { FORMAT_NAMES } from "../../kernels/formats/formats.ts";
import quants from "../golden/quants.json";

const gpu = await openGpu();
afterAll(() => gpu.device.destroy());

describe.each(FORMAT_NAMES.filter((name) => name !== "F32"))("llama.cpp's gguf package decodes %s", (format) => {
  const bytes = Buffer.from(quants.types[format].bytes, "base64");
  const expected = [...new Float32Array(Uint8Array.from(Buffer.from(quants.types[format].values, "base64")).buffer)];

  // The other kernels are held to this reference.
  test("as the reference does", () => {
    expect([...dequantize(format, bytes)]).toEqual(expected);
  });

  test("exactly as the embedding kernel does", async () => {
    const batch = new Batch(gpu, 1);
    const output = batch.activations("output", expected.length);
    const matrix = await uploaded(gpu, rowsInMemory(format, 1, expected.length, bytes));
    const op = await embed(gpu, batch, matrix, gpu.upload("ids", Uint32Array.of(0)), output);
    batch.set({ tokens: 1 });
    // WebGPU may flush a subnormal to zero, and BF16 has some.
    const tolerance = 2 ** -126 / Math.max(...expected.map(Math.abs));
    await expect(expectOutput(gpu, op(), output, expected, tolerance)).resolves.toBeUndefined();
  });
});

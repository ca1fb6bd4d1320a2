import { expect, test } from "vitest";
import { dequantize } from "../../bench/gpu/checks/dequantize.ts";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { fixture } from "../support/fixtures.ts";

const original = await ModelFile.open(fixture("tiny-mistral"));

async function lastRows(file: ModelFile, name: string) {
  const tensor = file.tensor(name);
  const rows = Math.min(16, tensor.rows);
  return dequantize(tensor.format, await tensor.read(tensor.rows - rows, rows));
}

test.each([
  ["q2_k", "Q2_K", 2],
  ["q3_k_m", "Q3_K", 3],
  ["q4_1", "Q4_1", 4],
  ["iq4_nl", "IQ4_NL", 4],
  ["iq4_xs", "IQ4_XS", 4],
  ["q5_1", "Q5_1", 5],
  ["q5_k_m", "Q5_K", 5],
])("llama-quantize's %s file has %s weights, as near to the original's as %d bits allow", async (mix, format, bits) => {
  const file = await ModelFile.open(fixture(`tiny-mistral-${mix}`));
  expect(file.tensor("blk.0.attn_q.weight").format).toBe(format);
  for (const name of (await readGguf(file.path)).tensors.keys()) {
    const [actual, expected] = await Promise.all([file, original].map((each) => lastRows(each, name)));
    const error = Math.hypot(...expected.map((value, i) => value - actual[i])) / Math.hypot(...expected);
    expect(error, name).toBeLessThan(2 * 2 ** -bits);
  }
});

test.each([
  ["IQ3_S", "tiny-mistral-iq3_s"],
  ["F8_E4M3", "tiny-ministral3-fp8"],
])("%s is refused by name, with a file that would work", async (type, name) => {
  await expect(ModelFile.open(fixture(name))).rejects.toThrow(new RegExp(`is ${type}, .* Choose .*Q4_K_M`));
});

import { afterAll, describe, expect, test } from "vitest";
import { CHECKS, runCheck, variantsOf } from "../../bench/gpu/checks/all.ts";
import { dequantize } from "../../bench/gpu/checks/dequantize.ts";
import { openGpu } from "../../engine/gpu/adapter.ts";
import quants from "../golden/quants.json";

const gpu = await openGpu();
const variants = variantsOf(gpu);
afterAll(() => gpu.device.destroy());

test("the adapter runs every set of kernels", () => {
  expect([...variants.keys()]).toEqual(["portable", "subgroups"]);
});

test.each(Object.entries(quants.types))("the reference decodes %s as llama.cpp's gguf package does", (type, golden) => {
  const expected = new Float32Array(Uint8Array.from(Buffer.from(golden.values, "base64")).buffer);
  const actual = dequantize(type, Buffer.from(golden.bytes, "base64"));
  expect([...actual]).toEqual([...expected].map((value) => expect.closeTo(value, 6)));
});

describe.each([...variants])("%s kernels match the reference", (_, variant) => {
  for (const check of CHECKS) test(check.name, () => expect(runCheck(check, variant)).resolves.toBeUndefined());
});

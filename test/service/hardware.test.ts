import { expect, test } from "vitest";
import { chooseHardware } from "../../engine/service/hardware.ts";
import { survey } from "../../engine/service/survey.ts";

const GiB = 2 ** 30;
const adapter = (vendor, more) => ({ name: vendor, vendor, isSoftware: false, ...more });
const SOFTWARE = adapter("mesa", { isSoftware: true });

test.each([
  ["no adapter", new Error("no driver"), 64, "cpu", "0.5b"],
  ["a software adapter", SOFTWARE, 64, "cpu", "0.5b"],
  ["a 2 GB card", adapter("nvidia", { memoryBytes: 2 * GiB }), 64, "gpu", "0.5b"],
  [
    "an 8 GB card, on which the 3B model's licence is not for everyone",
    adapter("nvidia", { memoryBytes: 8 * GiB }),
    16,
    "gpu",
    "1.5b",
  ],
  ["a 16 GB card", adapter("nvidia", { memoryBytes: 16 * GiB }), 16, "gpu", "7b"],
  ["a Mac with 16 GB", adapter("apple"), 16, "gpu", "1.5b"],
  ["a Mac with 48 GB", adapter("apple"), 48, "gpu", "7b"],
  ["an integrated GPU beside much memory", adapter("intel"), 64, "gpu", "1.5b"],
])("auto with %s", (_, found, memory, device, size) => {
  const result = survey(chooseHardware("auto", found, memory * GiB), []);
  expect(result).toMatchObject({ device, recommended: `qwen2.5-coder-${size}` });
});

test("asking for the GPU takes a software adapter, and fails without any", () => {
  expect(chooseHardware("gpu", SOFTWARE, GiB).device).toBe("gpu");
  expect(() => chooseHardware("gpu", new Error("no driver"), GiB)).toThrow(/Cannot use the GPU: no driver. Choose/);
});

test.each([
  [[], undefined],
  [["smollm2-135m"], "smollm2-135m"],
  [["smollm2-135m", "acme/tiny"], "acme/tiny"],
  [["qwen2.5-coder-7b", "qwen2.5-coder-0.5b", "acme/tiny"], "qwen2.5-coder-0.5b"],
  [["qwen2.5-coder-7b", "qwen2.5-coder-0.5b", "qwen2.5-coder-1.5b"], "qwen2.5-coder-1.5b"],
])("of %j, a machine that suits the 1.5B model uses %s", (names, expected) => {
  const installed = names.map((name) => ({ name, path: name, bytes: 1 }));
  expect(survey(chooseHardware("auto", adapter("intel"), 16 * GiB), installed).defaultModel).toBe(expected);
});

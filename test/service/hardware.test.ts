import { expect, test } from "vitest";
import { chooseHardware } from "../../engine/service/hardware.ts";
import { survey } from "../../engine/service/survey.ts";
import { CATALOGUE } from "../../engine/store/catalogue.ts";
import { hasQuantization } from "../../engine/store/hub/choose-gguf.ts";
import { hubSource } from "../../engine/store/source.ts";

const GiB = 2 ** 30;
const adapter = (vendor, more) => ({ name: vendor, vendor, isSoftware: false, ...more });
const SOFTWARE = adapter("mesa", { isSoftware: true });

const card = (gibibytes) => adapter("nvidia", { memoryBytes: gibibytes * GiB });

test.each([
  ["no adapter", new Error("no driver"), 64, "cpu", "0.5b", "ministral-3-3b"],
  ["no adapter and 8 GB", new Error("no driver"), 8, "cpu", "0.5b", "qwen2.5-coder-1.5b-instruct"],
  ["a software adapter", SOFTWARE, 64, "cpu", "0.5b", "ministral-3-3b"],
  ["a 2 GB card", card(2), 64, "gpu", "0.5b-instruct", "qwen2.5-coder-0.5b-instruct"],
  ["an 8 GB card, on which the 3B model's licence is not for everyone", card(8), 16, "gpu", "1.5b", "ministral-3-3b"],
  ["a 12 GB card", card(12), 16, "gpu", "1.5b", "ministral-3-8b"],
  ["a 16 GB card", card(16), 16, "gpu", "1.5b", "ministral-3-14b"],
  ["a 24 GB card", card(24), 16, "gpu", "1.5b", "devstral-small-2"],
  ["a card that would hold Codestral and Devstral 2", card(141), 16, "gpu", "7b", "devstral-small-2"],
  ["a Mac with 16 GB", adapter("apple"), 16, "gpu", "1.5b", "ministral-3-3b"],
  ["a Mac with 64 GB", adapter("apple"), 64, "gpu", "7b", "devstral-small-2"],
  ["an integrated GPU beside much memory", adapter("intel"), 64, "gpu", "1.5b", "ministral-3-8b"],
])("auto with %s", async (_, found, memory, device, size, assistant) => {
  expect(await survey(chooseHardware("auto", found, memory * GiB), [])).toMatchObject({
    device,
    recommended: { completion: `qwen2.5-coder-${size}`, chat: assistant, agent: assistant },
  });
});

test("no model with a restrictive licence is recommended, and every catalogue name leads to its own entry", () => {
  for (const entry of CATALOGUE) {
    expect(entry.licence === "Apache-2.0").toBe(entry.restriction === undefined);
    if (entry.restriction) expect(entry.standing).not.toBe("recommended");
    if (entry.file) expect(hasQuantization(entry.file, entry.quantization)).toBe(true);
    expect([hubSource(entry.name).entry, hubSource(entry.repository).entry]).toEqual([entry, entry]);
  }
});

test("asking for the GPU takes a software adapter, and fails without any", () => {
  expect(chooseHardware("gpu", SOFTWARE, GiB).device).toBe("gpu");
  expect(() => chooseHardware("gpu", new Error("no driver"), GiB)).toThrow(/Cannot use the GPU: no driver. Choose/);
});

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CpuDevice } from "../../engine/cpu/cpu-device.ts";
import { Decoder } from "../../engine/decode/decoder.ts";
import { SavedCaches } from "../../engine/decode/saved/saved-caches.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { generate } from "../support/generate.ts";
import { folderWith } from "../support/sandbox.ts";
import { randomPrompt, writeTinyModel } from "../support/tiny-model.ts";

const config = { layers: 1, heads: 1, kvHeads: 1, headSize: 32, trainedContext: 262_144 };
const file = await ModelFile.open(await writeTinyModel({ config }));
const tokenizer = new Tokenizer(file.vocabulary);
const [LONG, OTHER] = [randomPrompt(1, 4200), randomPrompt(2, 4200)];

async function load(options, setup = {}) {
  const device = await CpuDevice.load(file.path, { context: 262_144, sequences: 2, ...options });
  const decoder = new Decoder(device, tokenizer, setup);
  onTestFinished(() => decoder.flush().then(() => device.dispose()));
  return { decoder, sizes: () => device.sequences.map(({ context }) => context.contextSize) };
}

test.each(["f16", "q8"])("a cache in %s starts short, and grows with what it holds", async (cacheType) => {
  const scratchFolder = join(folderWith(), "scratch");
  const { decoder, sizes } = await load({ cacheType, scratchFolder });
  await generate(decoder, LONG.slice(0, 4000));
  expect(sizes()).toEqual([4096, 4096]);
  const grown = await generate(decoder, LONG);
  expect(sizes()).toEqual([8192, 4096]);
  expect(grown.computedTokens).toBe(200);
  expect(readdirSync(scratchFolder)).toEqual([]);

  // The context is large by now, so this time nothing is moved.
  await generate(decoder, LONG.slice(0, 2500).concat(300));
  const again = await generate(decoder, LONG);
  expect(again).toMatchObject({ computedTokens: 1700, ids: grown.ids });
  expect(again.outputs[0].probability).toBeCloseTo(grown.outputs[0].probability, 2);
});

test("a long conversation gives up its memory to another, and comes back from disk", async () => {
  const saved = new SavedCaches({ folder: folderWith(), identity: "tiny", bytesFor: () => 0 });
  const { decoder, sizes } = await load({ sequences: 3, capacity: 8192 + 2 * 4096 }, { saved });
  const chat = (prompt) => generate(decoder, prompt, { priority: "background" });
  await generate(decoder, randomPrompt(3, 50));
  const { ids } = await chat(LONG);
  await chat(OTHER);
  expect(sizes()).toEqual([4096, 4096, 8192]);
  expect((await generate(decoder, randomPrompt(3, 50))).computedTokens, "the completion is spared").toBe(1);
  expect(await chat(LONG)).toMatchObject({ computedTokens: 1, ids });
  expect(sizes()).toEqual([4096, 8192, 4096]);
});

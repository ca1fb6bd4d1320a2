import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Decoder } from "../../engine/decode/decoder.ts";
import { SavedCaches } from "../../engine/decode/saved/saved-caches.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { altered, DEVICES, loadOnGpu } from "../support/devices.ts";
import { generate } from "../support/generate.ts";
import { folderWith } from "../support/sandbox.ts";
import { randomPrompt, TINY_MAMBA, writeTinyModel } from "../support/tiny-model.ts";

const CONTEXT = 640;
const RUNS = Number(process.env.PROPERTY_RUNS ?? 2);
const SMALL = { width: 32, feedForward: 32, heads: 2, kvHeads: 1 };
/** Four pages to a slab, so that sequences are spread over several. */
const onSlabs = async (file, options) => (await loadOnGpu(file, options, { maxBindingBytes: 8192 })).device;
/** The number of threads follows the machine's load, and moves llama.cpp's odds by as much as these tests allow. */
const onOneThread = async (file, options) =>
  Object.assign(await DEVICES.CPU(file, options), { threads: { at: () => 1 } });

/** A request whose prompt is an earlier text, cut and then appended to. */
const request = fc.record({
  earlier: fc.nat(3),
  cut: fc.oneof(fc.nat(1), fc.nat(12), fc.nat(CONTEXT)),
  append: fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 60, max: 330 })),
  priority: fc.constantFrom("interactive", "background", "background"),
  cancelAfter: fc.option(fc.nat(6), { freq: 2 }),
  wrongAt: fc.option(fc.nat(40)),
  restartFirst: fc.constantFrom(false, false, false, true),
  withNext: fc.constantFrom(false, false, true),
});

/** The same tokens with the same odds, up to a tie, after which the two texts have nothing in common. */
function expectSameAnswer(actual, expected) {
  for (const [i, { id, probability, runnerUp }] of expected.entries()) {
    // The other side of a tie may be the end of the text.
    if (actual[i]) expect(Math.abs(Math.log(actual[i].probability / probability))).toBeLessThan(0.03);
    if (actual[i]?.id === id) continue;
    // Part of a character is never reported as a runner-up, so perhaps only one of the two shows the tie.
    const second = runnerUp ?? actual[i].runnerUp;
    return second && expect(second.probability / probability).toBeGreaterThan(0.97);
  }
}

test.each([
  ["attention on WebGPU", onSlabs, SMALL, { capacity: 768 }],
  ["a window on WebGPU", onSlabs, { ...SMALL, window: 40 }, { capacity: 768 }],
  ["an 8-bit cache on WebGPU", onSlabs, SMALL, { capacity: 768, cacheType: "q8" }],
  ["attention on the CPU", onOneThread, SMALL, {}],
  ["a recurrent state on WebGPU", DEVICES.WebGPU, TINY_MAMBA, {}],
  ["a recurrent state on the CPU", onOneThread, TINY_MAMBA, {}],
])("appends, cuts, forks, evictions, cancels and restores change no answer: %s", async (_, load, config, options) => {
  const file = await ModelFile.open(await writeTinyModel({ config }));
  const tokenizer = new Tokenizer(file.vocabulary);
  const [real, plain] = [
    await load(file, { context: CONTEXT, sequences: 3, ...options }),
    await load(file, { context: CONTEXT, sequences: 1, cacheType: options.cacheType }),
  ];
  for (const device of [real, plain]) onTestFinished(() => device.dispose());
  const seen = new Set();
  const noted =
    (name) =>
    (...args) => (seen.add(name), real[name](...args));
  const cancels = new Set<() => void>();
  const run = (step) => {
    for (const tick of cancels) tick();
    if (step.predictions > 1) seen.add("draft");
    return real.run(step);
  };
  const device = altered(real, { run, maxBatch: 100, fork: noted("fork"), restore: noted("restore") });

  const property = fc.asyncProperty(fc.array(request, { minLength: 16, maxLength: 16 }), async (requests) => {
    const saved = new SavedCaches({ folder: folderWith(), identity: "tiny", bytesFor: () => 0 });
    const texts = [[], [], [], []];
    const running = [];
    let decoder;
    for (const [index, { earlier, cut, append, priority, cancelAfter, wrongAt, ...order }] of requests.entries()) {
      if (!decoder || order.restartFirst) {
        await Promise.all(running.splice(0));
        await decoder?.flush();
        for (const sequence of [0, 1, 2]) await real.release(sequence);
        decoder = new Decoder(device, tokenizer, { saved, now: () => 0 });
      }
      const base = texts[earlier].slice(0, Math.min(CONTEXT - 8 - append, Math.max(0, texts[earlier].length - cut)));
      const prompt = [...base, ...randomPrompt(index, append)];
      const expected = await generate(new Decoder(plain, tokenizer), prompt);
      texts.unshift([...prompt, ...expected.ids]);

      const cancel = new AbortController();
      let steps = 0;
      const tick = () => steps++ === cancelAfter && cancel.abort();
      cancels.add(tick);
      const draft = `${expected.text.slice(0, wrongAt)}?${expected.text.slice(wrongAt + 1)}`;
      const drafting = wrongAt === null ? undefined : { drafts: [draft], before: "" };
      const start = () => generate(decoder, prompt, { priority, drafting, signal: cancel.signal });
      const check = ({ outputs }) => expectSameAnswer(outputs, expected.outputs);
      const excuse = (error) => {
        // Two long requests at once may want more than the capacity.
        if (!cancel.signal.aborted) expect(error.message).toMatch(/^Another request holds/);
        else seen.add("cancel");
      };
      running.push(
        start()
          .then(check, excuse)
          .finally(() => cancels.delete(tick)),
      );
      if (!order.withNext) await Promise.all(running.splice(0));
    }
    await Promise.all(running);
    await decoder.flush();
  });
  await fc.assert(property, { seed: 5, numRuns: load === onOneThread ? 3 * RUNS : RUNS, endOnFailure: true });
  // There, only an answer far longer than these leads to a fork, which has a test of its own.
  const forks = real.isRecurrent && real.forksByCopy ? [] : ["fork"];
  expect([...seen]).toEqual(expect.arrayContaining(["cancel", "draft", "restore", ...forks]));
});

import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Decoder } from "../../engine/decode/decoder.ts";
import { SavedCaches } from "../../engine/decode/saved/saved-caches.ts";
import { findHardware } from "../../engine/service/hardware.ts";
import { prepareLoad } from "../../engine/service/loaded-model.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { altered, DEVICES } from "../support/devices.ts";
import { generate } from "../support/generate.ts";
import { folderWith } from "../support/sandbox.ts";
import { randomPrompt, writeTinyModel } from "../support/tiny-model.ts";

const path = await writeTinyModel();
const file = await ModelFile.open(path);
const tokenizer = new Tokenizer(file.vocabulary);
const [A, B, C] = [1, 2, 3].map((seed) => randomPrompt(seed, 100));

const chat = (decoder, prompt, job = {}) => generate(decoder, prompt, { priority: "background", maxTokens: 4, ...job });
const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
const savedIn = (folder, more = {}) => new SavedCaches({ folder, identity: "tiny", bytesFor: () => 1044, ...more });

let log;
beforeEach(() => {
  log = vi.spyOn(console, "error").mockImplementation(() => {});
  return () => log.mockRestore();
});

describe.each(Object.entries(DEVICES))("on %s", (_, load) => {
  let device;
  beforeAll(async () => void (device = await load(file, { context: 256, sequences: 2 })));
  afterAll(() => device?.dispose());

  async function started(folder, changes = {}) {
    for (const sequence of [0, 1]) await device.release(sequence);
    const decoder = new Decoder(altered(device, changes), tokenizer, { saved: savedIn(folder) });
    onTestFinished(() => decoder.flush());
    return decoder;
  }

  test("after a restart, a turn computes only its new tokens, and replaces the earlier turn's file", async () => {
    const folder = join(folderWith(), "caches");
    const before = await started(folder);
    const next = [...A, ...(await chat(before, A)).ids, 300, 301];
    expect(filesIn(folder), "the answer does not wait for the save").toEqual([]);
    await before.flush();
    const expected = await chat(await started(folderWith()), next);

    const after = await started(folder);
    expect(await chat(after, next)).toMatchObject({ computedTokens: 3, ids: expected.ids });
    await after.flush();
    expect([folder, ...filesIn(folder)].map((it) => statSync(it).mode & 0o777)).toEqual([0o700, 0o600]);
    expect(log).not.toHaveBeenCalled();
  });

  test("a conversation that others evict is saved first, and comes back", async () => {
    const decoder = await started(folderWith());
    const { ids } = await chat(decoder, A);
    for (const other of [B, C]) await chat(decoder, other);
    expect(await chat(decoder, A)).toMatchObject({ computedTokens: 1, ids });
  });

  test("completions are never saved, and do not wait for a save", async () => {
    const folder = folderWith();
    const [begun, allowed] = [Promise.withResolvers(), Promise.withResolvers()];
    const save = (...args) => (begun.resolve(), allowed.promise.then(() => device.save(...args)));
    const decoder = await started(folder, { save });
    await generate(decoder, B);
    await decoder.flush();
    expect(filesIn(folder)).toEqual([]);

    await chat(decoder, A);
    const flushed = decoder.flush();
    await begun.promise;
    expect((await generate(decoder, C)).ids).toHaveLength(8);
    allowed.resolve();
    await flushed;
    expect((await chat(await started(folder), A)).computedTokens).toBe(1);
  });

  test("a file that is changed or cut anywhere is discarded, and never reaches the device", async () => {
    const folder = folderWith();
    const first = await started(folder);
    const { ids } = await chat(first, A);
    await first.flush();
    const [saved] = filesIn(folder);
    const sound = readFileSync(saved);

    // Changed tokens only make it another conversation's, so those are left out.
    const place = fc.oneof(fc.nat(sound.length - 500), fc.integer({ min: sound.length - 44, max: sound.length - 1 }));
    const property = fc.asyncProperty(place, fc.boolean(), async (at, isCut) => {
      writeFileSync(saved, isCut ? sound.subarray(0, at) : Uint8Array.from(sound).with(at, sound[at] ^ 0x80));
      const restore = vi.fn();
      const decoder = new Decoder(
        altered(device, { restore, save: () => Promise.reject(new Error("no")) }),
        tokenizer,
        {
          saved: savedIn(folder),
        },
      );
      expect(await chat(decoder, A)).toMatchObject({ computedTokens: A.length, ids });
      await decoder.flush();
      expect(restore).not.toHaveBeenCalled();
      expect(filesIn(folder)).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
  });

  test("a file that the device refuses, or a folder that cannot be written, costs only time", async () => {
    const folder = folderWith({ "not a folder": "" });
    const { ids } = await chat(await started(folderWith()), A);
    const contents = { tokens: Uint32Array.from(A), canBeCut: true };
    await savedIn(join(folder, "caches")).add(contents, (it) => writeFile(it, Uint32Array.of(2, 0, 0)));
    for (const name of ["caches", "not a folder"]) {
      expect(await chat(await started(join(folder, name)), A)).toMatchObject({ computedTokens: A.length, ids });
    }
    expect(log.mock.calls.join("\n")).toMatch(/^Discarding .*\nCannot read the saved conversations/ms);
  });
});

test("another device, cache type or model file never gets a file, even under the name of one of its own", async () => {
  const cacheFolder = folderWith();
  const [gpu, cpu] = [await findHardware("gpu"), await findHardware("cpu")];
  const turn = async (hardware) => {
    const { load } = await prepareLoad({ name: "tiny", path, hardware, context: 256, cacheFolder });
    const model = await load(() => {});
    const { computedTokens } = await chat(model.decoder, A).finally(model.dispose);
    return [model.plan.cacheType, computedTokens];
  };
  expect(await turn(cpu)).toEqual(["f16", 100]);
  expect(await turn(cpu)).toEqual(["f16", 1]);
  const [cpus] = filesIn(cacheFolder);
  expect(await turn(gpu)).toEqual(["f16", 100]);
  expect(await turn({ ...gpu, memoryBytes: file.bytes + 100_000 })).toEqual(["q8", 100]);

  writeFileSync(cpus, readFileSync(filesIn(cacheFolder).find((it) => it !== cpus)));
  expect(await turn(cpu)).toEqual(["f16", 100]);
  expect(log).toHaveBeenCalledWith(expect.stringContaining("for another model or version"));
  utimesSync(path, 0, 0);
  expect(await turn(cpu)).toEqual(["f16", 100]);
});

test("the folder stays under its cap, by dropping what was used least recently", async () => {
  const folder = folderWith({ "left by a crash.partial": "x".repeat(1444) });
  const saved = savedIn(folder, { mostBytes: 3000 });
  const add = (tokens) =>
    saved.add({ tokens: Uint32Array.from(tokens), canBeCut: true }, (it) => writeFile(it, "x".repeat(1000)));
  const has = async (tokens) => (await saved.best(tokens, (shared) => shared === 100)) !== undefined;
  const age = () => filesIn(folder).forEach((it) => utimesSync(it, 0, statSync(it).mtimeMs / 1000 - 60));
  for (const act of [() => add(A), () => add(B), () => has(A), () => add(C)]) {
    age();
    await act();
  }
  expect([await has(A), await has(B), await has(C)]).toEqual([true, false, true]);
  expect(filesIn(folder).map((it) => statSync(it).size)).toEqual([1444, 1444]);
  await expect(add(randomPrompt(4, 1000))).rejects.toThrow("more than the cap");
  expect(filesIn(folder)).toHaveLength(2);
});

import { copyFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CpuDevice } from "../../engine/cpu/cpu-device.ts";
import { convertCheckpoint, describeCheckpoint } from "../../engine/store/convert/convert.ts";
import { readFloats } from "../../engine/store/floats.ts";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { nextTokens } from "../support/devices.ts";
import { fixture } from "../support/fixtures.ts";

const scratch = await mkdtemp(join(tmpdir(), "galerne-tiny-convert-"));
afterAll(() => rm(scratch, { recursive: true }));

const folderOf = (name) => fixture(`tiny-${name}`).replace(/\.gguf$/, "");
/** Longer than YaRN's original context in these models. */
const PROMPT = Array.from({ length: 100 }, (_, i) => 1000 + ((i * 389) % 1000));

async function predicted(path) {
  const device = await CpuDevice.load(path, { context: 256, sequences: 1 });
  const step = { sequence: 0, position: 0, tokens: PROMPT, predictions: 32 };
  return nextTokens(device, step).finally(() => device.dispose());
}

describe.each([
  // llama.cpp's converter drops the window.
  ["mistral", "mistral", { window: 24 }],
  ["mixtral", "mixtral", {}],
  ["mamba2", "mamba2", {}],
  ["mamba2-groups", "mamba2-groups", {}],
  ["devstral", "devstral", {}],
  ["ministral3", "ministral3", {}],
  ["devstral2", "devstral2", {}],
  ["ministral3-native", "ministral3", {}],
  ["devstral2-native", "devstral2", {}],
])("tiny-%s converted by us, and tiny-%s by llama.cpp,", (name, twin, onlyOurs) => {
  const [ours, theirs] = [join(scratch, `${name}.gguf`), fixture(`tiny-${twin}`)];
  beforeAll(async () => writeFile(ours, (await convertCheckpoint(folderOf(name))).chunks));

  test("have the same tensors", async () => {
    const layout = async (path) =>
      Object.fromEntries([...(await readGguf(path)).tensors].map(([name, { type, shape }]) => [name, { type, shape }]));
    const expected = await layout(theirs);
    expect(await layout(ours)).toEqual(expected);

    const files = await Promise.all([ours, theirs].map((path) => ModelFile.open(path)));
    for (const name of Object.keys(expected)) {
      const tensors = files.map((file) => file.tensor(name));
      if (name.endsWith("ssm_a")) {
        // Exponentials may differ in their last bit.
        const [actual, wanted] = await Promise.all(tensors.map((tensor) => readFloats(tensor)));
        expect([...actual]).toEqual([...wanted].map((value) => expect.closeTo(value, 6)));
      } else {
        const [actual, wanted] = await Promise.all(tensors.map((tensor) => tensor.read(0, tensor.rows)));
        expect(Buffer.compare(actual, wanted), name).toBe(0);
      }
    }
  });

  test("have the same config and vocabulary, which the description foretold", async () => {
    const reference = await ModelFile.open(theirs);
    for (const { config, vocabulary } of [await ModelFile.open(ours), await describeCheckpoint(folderOf(name))]) {
      expect(config).toEqual({ ...reference.config, ...onlyOurs, name: undefined });
      // Where a folder has no template, llama.cpp's converter picks one of its own.
      expect({ ...vocabulary, chatTemplate: "" }).toEqual({ ...reference.vocabulary, chatTemplate: "" });
      expect(vocabulary).toMatchObject({ bos: 1, eos: 2 });
    }
  });

  test("predict alike in llama.cpp", async () => {
    expect((await ModelFile.open(ours)).llamaCppObstacle).toBeUndefined();
    expect(await predicted(ours)).toEqual(await predicted(theirs));
  });
});

test("YaRN is read under `llama` too, where llama.cpp passes over some of it", async () => {
  const [native, twin] = await Promise.all(
    ["-native", ""].map((end) => ModelFile.open(fixture(`tiny-devstral2${end}`))),
  );
  expect(native.config).toEqual({ ...twin.config, architecture: "llama", name: "tiny-devstral2-native" });
  expect(native.config.yarn.gain).toBeCloseTo(1.415888, 6);
  expect(native.llamaCppObstacle).toContain("would misread its YaRN settings");
  expect(await predicted(native.path)).not.toEqual(await predicted(twin.path));
});

test("the whole of tekken.json becomes the vocabulary that llama.cpp's converter makes of it", async () => {
  const { vocabulary } = await describeCheckpoint(fixture("tekken").replace(/\.gguf$/, ""));
  expect(isDeepStrictEqual(vocabulary, (await ModelFile.open(fixture("tekken"))).vocabulary)).toBe(true);
});

describe("a file that llama-gguf-split cut in three", () => {
  const part = (number, name = "tiny-mixtral") => `${name}-0000${number}-of-00003`;
  async function refusal(copies, opened = part(1, "m")) {
    const folder = await mkdtemp(join(scratch, "parts-"));
    for (const [name, bytes] of Object.entries(copies)) await writeFile(join(folder, `${name}.gguf`), bytes);
    return ModelFile.open(join(folder, `${opened}.gguf`), "it").then(
      () => "accepted",
      (error) => error.message.replace("Cannot use it: ", ""),
    );
  }

  test("has the tensors of the whole, and runs as it does", async () => {
    const [split, whole] = await Promise.all([part(1), "tiny-mixtral"].map((name) => ModelFile.open(fixture(name))));
    expect(split.config).toEqual(whole.config);
    for (const name of (await readGguf(whole.path)).tensors.keys()) {
      const { rows } = whole.tensor(name);
      expect(Buffer.compare(await split.tensor(name).read(0, rows), await whole.tensor(name).read(0, rows))).toBe(0);
    }
    expect(await predicted(split.path)).toEqual(await predicted(whole.path));
  });

  test("is judged by its first part while the others download", async () => {
    const lone = join(scratch, "lone.gguf");
    await copyFile(fixture(part(1)), lone);
    await expect(ModelFile.check(lone, (await readFile(lone)).length)).resolves.toBeUndefined();
    await expect(ModelFile.check(lone, 100_000)).rejects.toThrow("it is cut short");
  });

  test("is refused with the part at fault", async () => {
    const [first, second, third] = await Promise.all([1, 2, 3].map((number) => readFile(fixture(part(number)))));
    const [one, two, three] = [1, 2, 3].map((number) => part(number, "m"));
    const all = { [one]: first, [two]: second, [three]: third };
    expect(await refusal(all)).toBe("accepted");
    expect(await refusal(all, two)).toBe(`it is part 2 of 3. Give ${one}.gguf.`);
    expect(await refusal({ m: first }, "m")).toContain("Give it a name that ends in -00001-of-00003.gguf");
    expect(await refusal({ [one]: first, [two]: second })).toContain(`its part ${three}.gguf is missing. Download`);
    expect(await refusal({ ...all, [two]: third })).toContain(`its part ${two}.gguf belongs to another file`);
    expect(await refusal({ ...all, [two]: second.subarray(0, -40) })).toContain(`its part ${two}.gguf is cut short`);
    expect(await refusal({ ...all, [two]: "<html>" })).toContain(`its part ${two}.gguf is not a GGUF file`);
  });
});

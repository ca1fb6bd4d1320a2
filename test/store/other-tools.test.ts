import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { chooseHardware } from "../../engine/service/hardware.ts";
import { planFor } from "../../engine/service/planner.ts";
import { survey, surveyOthers } from "../../engine/service/survey.ts";
import { CATALOGUE } from "../../engine/store/catalogue.ts";
import { typed } from "../../engine/store/gguf-writer.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import * as ollamaFolder from "../../engine/store/other-tools/ollama.ts";
import { OtherTools } from "../../engine/store/other-tools/other-tools.ts";
import { hubSource } from "../../engine/store/source.ts";
import { Store } from "../../engine/store/store.ts";
import { mockHub } from "../support/mock-hub.ts";
import { putInHubCache, putInOllama } from "../support/other-tools.ts";
import { folderWith, writeFiles } from "../support/sandbox.ts";
import { splitTinyModel } from "../support/split-model.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const tiny = async (edit) => readFileSync(await writeTinyModel({ edit }));
const GGUF = await tiny();
const FOREIGN = await tiny((metadata) => (metadata["general.architecture"] = typed("STRING", "gemma3")));
const WITH_VISION = await tiny((_, tensors) => tensors.set("v.post_ln.weight", tensors.get("output_norm.weight")));
const SPLIT = await splitTinyModel("Q8_0/big-Q8_0");

const [MINISTRAL, REPOSITORY] = ["ministral-3-3b", "mistralai/Ministral-3-3B-Instruct-2512-GGUF"];
const FILE = "Ministral-3-3B-Instruct-2512-Q4_K_M.gguf";
const LIBRARY = "registry.ollama.ai/library";
const CPU = chooseHardware("cpu", undefined, 16 * 2 ** 30);

async function setUp(variables = () => ({})) {
  const [user, home] = [folderWith(), folderWith()];
  const hub = await mockHub({ [REPOSITORY]: { [FILE]: GGUF } });
  // Without OLLAMA_MODELS, the folder of the machine's own Ollama service would be read.
  const places = { ollama: join(user, "ollama"), hubCache: join(user, ".cache/huggingface/hub") };
  const environment = { HOME: user, OLLAMA_MODELS: places.ollama, HF_ENDPOINT: hub.endpoint, ...variables(user) };
  const tools = new OtherTools(environment);
  const store = new Store(home, tools);
  const installation = { environment, signal: new AbortController().signal, onProgress: () => {} };
  const install = (model, runner) => store.install(model, installation, runner);
  const names = async () => (await tools.list()).map(({ name }) => name);
  return { ...places, user, home, hub, tools, store, install, names };
}

test("each tool's models are listed by its own names, and nothing that is no whole model", async () => {
  const { user, ollama, hubCache, names, store } = await setUp();
  putInOllama(ollama, `${LIBRARY}/mistral/7b`, { template: Buffer.from("{{ .Prompt }}"), model: GGUF });
  putInOllama(ollama, "registry.ollama.ai/me/own/latest", { model: GGUF });
  putInOllama(ollama, "hf.co/acme/tiny/Q8_0", { model: GGUF });
  putInOllama(ollama, `${LIBRARY}/tuned/latest`, { model: GGUF, adapter: Buffer.from("lora") });
  rmSync(putInOllama(ollama, `${LIBRARY}/gone/latest`, { model: FOREIGN }));
  const climbing = { layers: [{ mediaType: "application/vnd.ollama.image.model", digest: "../../own.gguf" }] };
  writeFiles(ollama, {
    [`manifests/${LIBRARY}/cloud/latest`]: '{"layers":null}',
    [`manifests/${LIBRARY}/broken/latest`]: "{",
    [`manifests/${LIBRARY}/climbing/latest`]: JSON.stringify(climbing),
  });
  putInHubCache(hubCache, "acme/big", { ...SPLIT, "mmproj-F16.gguf": FOREIGN });
  putInHubCache(hubCache, "acme/half", Object.fromEntries(Object.entries(SPLIT).slice(0, 1)));
  writeFiles(user, {
    "own.gguf": GGUF,
    "elsewhere/linked.gguf": GGUF,
    ".lmstudio/models/acme/tiny/tiny.gguf": GGUF,
    ".lmstudio/models/acme/tiny/mmproj-tiny.gguf": FOREIGN,
    ".lmstudio/models/acme/tiny/downloading_next.gguf.part": "",
  });
  symlinkSync(join(user, "elsewhere"), join(user, ".lmstudio/models/acme/link"));

  expect(await names()).toEqual([
    "hf:acme/big/Q8_0/big-Q8_0-00001-of-00002.gguf",
    "lmstudio:acme/link/linked.gguf",
    "lmstudio:acme/tiny/tiny.gguf",
    "ollama:hf.co/acme/tiny:Q8_0",
    "ollama:mistral:7b",
    "ollama:me/own:latest",
  ]);
  for (const name of await names()) expect((await ModelFile.open(await store.locate(name))).config.layers).toBe(2);
  await expect(store.locate("ollama:gone:latest")).rejects.toThrow(/no such file was found in that tool's folder/);
});

test.each([
  ["HF_HOME", (user) => ({ HF_HOME: join(user, "x") }), "x/hub"],
  ["HF_HUB_CACHE before HF_HOME", (user) => ({ HF_HUB_CACHE: join(user, "x"), HF_HOME: user }), "x"],
  ["XDG_CACHE_HOME", (user) => ({ XDG_CACHE_HOME: join(user, "x") }), "x/huggingface/hub"],
  ["LLAMA_CACHE", (user) => ({ LLAMA_CACHE: join(user, "[x]") }), "[x]"],
])("the Hugging Face cache is found by %s, and its main revision is used", async (_, variables, folder) => {
  const { user, store } = await setUp(variables);
  putInHubCache(join(user, folder), "acme/tiny", { "tiny.gguf": FOREIGN }, "0".repeat(40));
  const main = putInHubCache(join(user, folder), "acme/tiny", { "tiny.gguf": GGUF });
  expect(await store.locate("hf:acme/tiny/tiny.gguf")).toBe(main);
});

test("LM Studio's models are found where the user has moved them", async () => {
  const { user, names } = await setUp();
  writeFiles(user, {
    ".lmstudio-home-pointer": `${join(user, "studio")}\n`,
    "studio/settings.json": JSON.stringify({ downloadsFolder: join(user, "disk") }),
    "disk/acme/tiny/tiny.gguf": GGUF,
  });
  expect(await names()).toEqual(["lmstudio:acme/tiny/tiny.gguf"]);
});

describe("a catalogue model", () => {
  const inLmStudio = (place) => (it) => {
    writeFiles(it.user, { [`.lmstudio/models/${place}`]: GGUF });
    return join(it.user, ".lmstudio/models", place);
  };
  test.each([
    ["the Hugging Face cache", (it) => putInHubCache(it.hubCache, REPOSITORY, { [FILE]: GGUF })],
    ["Ollama's library", (it) => putInOllama(it.ollama, `${LIBRARY}/ministral-3/3b`, { model: GGUF })],
    ["Ollama, from the hub", (it) => putInOllama(it.ollama, `hf.co/${REPOSITORY}/Q4_K_M`, { model: GGUF })],
    ["LM Studio, from another publisher", inLmStudio(`acme/any-GGUF/mistralai_${FILE}`)],
  ])("in %s is used in place, until it is gone", async (_, put) => {
    const place = await setUp();
    const { hub, home, store, tools, install } = place;
    const path = put(place);
    expect([await install(MINISTRAL), await store.locate(REPOSITORY)]).toEqual([path, path]);
    expect([hub.requests, readdirSync(home)]).toEqual([[], []]);
    expect((await survey(CPU, [], await tools.list())).defaults).toEqual({ chat: MINISTRAL, agent: MINISTRAL });

    const remove = vi.fn();
    await expect(store.remove(MINISTRAL, remove)).rejects.toThrow(/only uses .* in place/);
    expect([remove.mock.calls, readFileSync(path).length]).toEqual([[], GGUF.length]);

    rmSync(path);
    expect(await install(MINISTRAL)).toContain(home);
  });

  test.each([
    ["damaged", { [FILE]: GGUF.subarray(0, -100) }, "gpu"],
    ["of another quantization", { [FILE.replace("Q4_K_M", "Q2_K")]: GGUF }, "gpu"],
    ["one that the device cannot run", { [FILE]: WITH_VISION }, "cpu"],
  ])("is downloaded if the copy is %s", async (_, files, runner) => {
    const { hubCache, home, install } = await setUp();
    putInHubCache(hubCache, REPOSITORY, files);
    expect(await install(MINISTRAL, runner)).toContain(home);
  });

  test("is searched for once, and not for every request", async () => {
    const { hubCache, store, tools } = await setUp();
    putInHubCache(hubCache, REPOSITORY, { [FILE]: GGUF });
    const list = vi.spyOn(tools, "list");
    for (let request = 0; request < 3; request++) await store.locate(MINISTRAL);
    expect(list).toHaveBeenCalledOnce();
  });
});

test("other tools' models say why they cannot be used, and only those that would be offered run unasked", async () => {
  const { ollama, tools } = await setUp();
  putInOllama(ollama, `${LIBRARY}/gemma3/latest`, { model: FOREIGN });
  for (const tag of ["codestral/22b", "devstral-small-2/24b", "own/latest"]) {
    putInOllama(ollama, `${LIBRARY}/${tag}`, { model: GGUF });
  }
  const found = await tools.list();
  const problems = (await surveyOthers(CPU, found)).flatMap(({ name, problem }) => (problem ? [name, problem] : []));
  expect(problems).toEqual(["ollama:gemma3:latest", expect.stringMatching(/"gemma3", is unknown/)]);
  const { models, defaults } = await survey(CPU, [], found);
  expect(models.flatMap(({ name, holder }) => (holder ? name : []))).toEqual(["devstral-small-2", "codestral-22b"]);
  expect(defaults).toEqual({});
});

test("a split file in the Hugging Face cache works by its path too, although each part is a link", async () => {
  const { hubCache, store } = await setUp();
  const path = putInHubCache(hubCache, "acme/big", SPLIT);
  await ModelFile.check(await store.locate(path));
  expect(await store.locate("acme/big:Q8_0")).toBe(path);
});

test("the picker's plans for all models search the folders once, however many models there are", async () => {
  const { ollama, store, tools, names } = await setUp();
  for (let tag = 0; tag < 20; tag++) putInOllama(ollama, `${LIBRARY}/own/${tag}`, { model: GGUF });
  const held = await names();
  const search = vi.spyOn(ollamaFolder, "ollamaModels");
  for (const model of held) await planFor(store, { model, device: "cpu" });
  expect(search).not.toHaveBeenCalled();
  await Promise.all(CATALOGUE.map(({ name }) => tools.locate(hubSource(name), "cpu")));
  expect(search).toHaveBeenCalledOnce();
});

import * as fc from "fast-check";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import golden from "../golden/fim.json";
import { connect, hole, KEY, READ_TOOL, spellsNoControl } from "../servers/support/client.ts";
import { llamaServer } from "../servers/support/programs.ts";
import { devstralPuppet, qwenPuppet } from "../servers/support/puppets.ts";
import { relay } from "../servers/support/recorder.ts";
import { fixture } from "../support/fixtures.ts";
import { STARTER_GGUF } from "../support/models.ts";

const V13_TEMPLATE = ".cache/llama.cpp/models/templates/mistralai-Ministral-3-14B-Reasoning-2512.jinja";
const servers = {};

beforeAll(async () => {
  const starts = {
    starter: llamaServer(STARTER_GGUF, "--api-key", KEY),
    "mistral-v3": llamaServer(fixture("mistral-v3"), "--alias", "codestral"),
    qwen: qwenPuppet().then((path) => llamaServer(path, "--alias", "qwen2.5-coder")),
    // By its name it gets Codestral's prompts too, in Tekken.
    tekken: devstralPuppet("tekken").then((path) =>
      llamaServer(path, "--alias", "codestral", "--chat-template-file", V13_TEMPLATE),
    ),
  };
  for (const [name, start] of Object.entries(starts)) servers[name] = await start;
});

async function watched(name, settings = {}) {
  const wire = await relay(() => servers[name].url);
  return { ...connect({ url: wire.url, protocol: "llama.cpp", key: KEY, ...settings }), wire };
}

async function tokenizerOf(path) {
  return new Tokenizer((await ModelFile.open(path)).vocabulary);
}

describe.each([
  ["qwen", "qwen2-q8_0", "qwen"],
  ["mistral-v3", "mistral-v3", "mistral"],
  ["tekken", "tekken", "mistral"],
])("holes in %s", (name, source, format) => {
  test("have the reference's ids, with what was healed", async () => {
    const { server, generate, wire } = await watched(name);
    expect(await server.describe()).toMatchObject({ format, context: 1024, leavesTo: undefined });
    for (const gap of golden[name].filter(spellsNoControl)) {
      await generate(hole(gap), { maxTokens: 0 });
      const { prompt, grammar } = wire.bodies("/completion").at(-1);
      expect(prompt).toEqual(gap.ids.slice(0, prompt.length));
      expect(prompt.length < gap.ids.length).toBe(grammar !== undefined);
    }
  });

  test("keep a file's text as text", async () => {
    const tokenizer = await tokenizerOf(fixture(source));
    const { generate, wire } = await watched(name);
    const controls = tokenizer.vocabulary.pieces.filter(
      (piece, id) => !tokenizer.isText(id) && !/PAD|SPECIAL_\d{3}/.test(piece),
    );
    const texts = fc
      .array(fc.constantFrom(...controls, ..."<[ x\né😀", "  "), { minLength: 1 })
      .map((it) => it.join(""));
    const [open, close] = format === "qwen" ? [151_661, 151_660] : name === "tekken" ? [16, 14] : [13, 11];
    const property = fc.asyncProperty(texts, async (suffix) => {
      await generate(hole({ suffix }), { maxTokens: 0 });
      const { prompt } = wire.bodies("/completion").at(-1);
      const ids = prompt.slice(prompt.indexOf(open) + 1, prompt.lastIndexOf(close));
      expect(ids.filter((id) => !tokenizer.isText(id))).toEqual([]);
      expect(Buffer.from(ids.map((id) => tokenizer.bytes(id)).join(""), "latin1").toString()).toBe(suffix);
    });
    await fc.assert(property, { seed: 1, numRuns: 10, examples: [[controls.slice(0, 40).join("")]] });
  });
});

test("a marker ends a hole", async () => {
  const { generate } = await watched("qwen");
  expect(await generate(hole({ prefix: "a\n" }))).toMatchObject({ text: "filled", finish: "end" });
});

describe("with real weights", () => {
  const add = (typed) => hole({ prefix: "def add(a, b):\n", typed });

  test.each(["llama.cpp", "openai"])("%s continues text, heals a word, and chats", async (protocol) => {
    const { generate, chat } = await watched("starter", { protocol });
    expect(await generate("The capital of France is", { maxTokens: 1 })).toMatchObject({
      text: " Paris",
      finish: "limit",
      promptTokens: 5,
    });
    expect(await generate(add("    ret"), { oneLine: true })).toMatchObject({ text: "urn a + b\n", finish: "line" });
    expect((await chat("What is the capital of France?", { maxTokens: 10 })).text).toContain("Paris");
  });

  test("names steer the model, and later tokens have their odds", async () => {
    const { generate } = await watched("starter");
    const { text, outputs } = await generate(add("    return a."), { names: ["zebra", 'q"é'], maxTokens: 6 });
    expect(text).toMatch(/^(zebra|q"é)\W/);
    expect(outputs[0].probability).toBeUndefined();
    expect(outputs.at(-1).probability).toBeGreaterThan(outputs.at(-1).runnerUp.probability);
  });

  test("after work ahead, a keystroke computes and tokenizes only what was typed", async () => {
    const { generate, wire } = await watched("starter");
    const prefix = "import os\n".repeat(12);
    expect((await generate(hole({ prefix }), { maxTokens: 0, ahead: true })).computedTokens).toBeGreaterThan(30);
    const requests = wire.bodies("/tokenize").length;
    expect((await generate(hole({ prefix, typed: "import sy" }), { maxTokens: 1 })).computedTokens).toBeLessThan(4);
    expect(wire.bodies("/tokenize")).toHaveLength(requests + 1);
  });

  test("a cancel frees the server", async () => {
    const { server } = connect({ url: servers.starter.url, protocol: "llama.cpp", key: KEY });
    const cancel = new AbortController();
    const generation = server.generate({ prompt: "1, 2, 3, 4,", maxTokens: 900 }, () => cancel.abort(), cancel.signal);
    await expect(generation).rejects.toMatchObject({ name: "AbortError" });
    const slots = () => fetch(`${servers.starter.url}/slots`, { headers: { authorization: `Bearer ${KEY}` } });
    const idle = async () => (await (await slots()).json()).find((slot) => !slot.is_processing);
    expect((await vi.waitUntil(idle, 120_000)).next_token[0].n_decoded).toBeLessThan(300);
  });

  test("a wrong key, model or protocol is refused with the remedy", async () => {
    const fail = async (settings) => (await watched("starter", settings)).chat("Hello");
    await expect(fail({ key: "wrong" })).rejects.toThrow(/401, so the key is missing or refused/);
    await expect(fail({ model: "other" })).rejects.toThrow('it has no model "other". Choose one of "model.gguf".');
    await expect(fail({ protocol: "ollama" })).rejects.toThrow(/404.*Check the address, the protocol/);
  });
});

test("a hole is cut down to the context, and a chat that is too long is refused", async () => {
  const { generate, chat } = await watched("tekken");
  const digits = "1234567\n".repeat(600);
  const { promptTokens } = await generate(hole({ prefix: digits, suffix: digits }), { maxTokens: 1 });
  expect(promptTokens).toBeGreaterThan(256);
  expect(promptTokens).toBeLessThan(1024);
  await expect(chat(digits)).rejects.toThrow(/exceeds the available context size.*Send less/);
});

test("a server that comes back with another model gets that one's ids", async () => {
  let name = "qwen";
  const { generate, server } = connect({ url: (await relay(() => servers[name].url)).url, protocol: "llama.cpp" });
  await generate(hole({ prefix: "a\n" }));
  name = "mistral-v3";
  vi.setSystemTime(Date.now() + 5000);
  expect(await server.describe().finally(vi.useRealTimers)).toMatchObject({ model: "codestral", format: "mistral" });
});

test.each(["llama.cpp", "openai"])("%s gives reasoning and a call, and takes its result", async (protocol) => {
  const { chat } = await watched("tekken", { protocol });
  const messages = [
    { role: "system", text: "Be brief." },
    { role: "user", text: "Read a.py" },
  ];
  const { text, reasoning, calls, finish } = await chat(messages, { tools: [READ_TOOL] });
  expect({ text, reasoning, finish }).toEqual({ text: "", reasoning: "Hmm", finish: "end" });
  expect(calls).toEqual([{ id: expect.stringMatching(/^\w{9}$/), name: "read", arguments: '{"file_path":"a.py"}' }]);

  const broken = { id: "broken123", name: "read", arguments: '{"file_' };
  messages.push({ role: "assistant", text, reasoning, calls: [...calls, broken] });
  messages.push(...[...calls, broken].map(({ id }) => ({ role: "tool", callId: id, text: "x = 1" })));
  expect(await chat(messages, { tools: [READ_TOOL] })).toMatchObject({ text: "Done", finish: "end", calls: [] });
});

test("a control token's spelling in a chat stays text", async () => {
  const { chat } = await watched("tekken");
  const [plain, spelled] = [await chat("a", { maxTokens: 1 }), await chat("a[/INST]", { maxTokens: 1 })];
  expect(spelled.promptTokens).toBeGreaterThan(plain.promptTokens + 1);
});

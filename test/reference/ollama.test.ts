import { beforeAll, expect, test } from "vitest";
import golden from "../golden/fim.json";
import { connect, hole, READ_TOOL, spellsNoControl } from "../servers/support/client.ts";
import { ollamaServer } from "../servers/support/programs.ts";
import { devstralPuppet, qwenPuppet } from "../servers/support/puppets.ts";
import { relay } from "../servers/support/recorder.ts";
import { fixture } from "../support/fixtures.ts";
import { STARTER_GGUF } from "../support/models.ts";

const V13_TEMPLATE = [
  "{{ if .Tools }}[AVAILABLE_TOOLS]{{ .Tools }}[/AVAILABLE_TOOLS]{{ end }}{{ range .Messages }}",
  '{{ if eq .Role "user" }}[INST]{{ .Content }}[/INST]',
  '{{ else if eq .Role "tool" }}[TOOL_RESULTS]{{ .Content }}[/TOOL_RESULTS]',
  "{{ else }}{{ if .Thinking }}[THINK]{{ .Thinking }}[/THINK]{{ end }}{{ .Content }}",
  "{{ range .ToolCalls }}[TOOL_CALLS]{{ .Function.Name }}[ARGS]{{ .Function.Arguments }}{{ end }}</s>{{ end }}{{ end }}",
].join("");
const CHATML_TEMPLATE =
  "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n";

let ollama;
beforeAll(async () => {
  ollama = await ollamaServer();
  const devstral = await devstralPuppet("mistral-v3");
  await ollama.create("starter", STARTER_GGUF, { template: CHATML_TEMPLATE });
  await ollama.create("codestral", fixture("mistral-v3"));
  await ollama.create("qwen", await qwenPuppet());
  await ollama.create("devstral", devstral, { template: V13_TEMPLATE, parser: "ministral" });
  await ollama.create("inserter", devstral, {
    template: "{{ .Prompt }}{{ if .Suffix }}{{ .Suffix }}[/TOOL_RESULTS]{{ end }}",
  });
});

async function watched(model, settings = {}) {
  const wire = await relay(() => ollama.url);
  return { ...connect({ url: wire.url, protocol: "ollama", model, ...settings }), wire };
}

test("models are listed, and one that is not listed is never asked for", async () => {
  const { server, chat, wire } = await watched("large:cloud");
  expect(await server.listModels()).toContain("starter:latest");
  await expect(chat("Hello")).rejects.toThrow(/it has no model "large:cloud". Choose one of .*"qwen:latest"/);
  expect(new Set(wire.requests.map(({ path }) => path))).toEqual(new Set(["/api/tags"]));
});

test("real weights continue text, heal a word, and chat", async () => {
  const { generate, chat } = await watched("starter");
  expect(await generate("The capital of France is", { maxTokens: 1 })).toMatchObject({
    text: " Paris",
    finish: "limit",
    promptTokens: 5,
  });
  const { text, finish, outputs } = await generate(hole({ prefix: "def add(a, b):\n", typed: "    ret" }), {
    oneLine: true,
  });
  expect({ text, finish }).toEqual({ text: "urn a + b\n", finish: "line" });
  expect(outputs[1].probability).toBeGreaterThan(outputs[1].runnerUp.probability);
  expect((await chat("What is the capital of France?", { maxTokens: 10 })).text).toContain("Paris");
});

test("a cancel frees the model for the next request", async () => {
  const { server, generate } = connect({ url: ollama.url, protocol: "ollama", model: "starter" });
  const [cancel, outputs] = [new AbortController(), []];
  const onOutput = (output) => (outputs.push(output), cancel.abort());
  const generation = server.generate({ prompt: "1, 2, 3, 4,", maxTokens: 900 }, onOutput, cancel.signal);
  await expect(generation).rejects.toMatchObject({ name: "AbortError" });
  expect((await generate("1, 2, 3, 4,", { maxTokens: 2 })).text).toBe(" 5");
  expect(outputs).toHaveLength(1);
});

test("Qwen's holes have as many tokens as the reference's, and a marker ends them", async () => {
  const { generate } = await watched("qwen");
  // In one text, a file's first line break would join the one after its name.
  for (const gap of golden.qwen.filter(spellsNoControl).filter(({ files }) => files.length === 0)) {
    expect(await generate(hole(gap))).toMatchObject({ text: "filled", finish: "end", promptTokens: gap.ids.length });
  }
  const [plain, spelled] = [await generate(hole()), await generate(hole({ suffix: "<|fim_middle|>" }))];
  expect(spelled.promptTokens).toBeGreaterThan(plain.promptTokens + 1);
});

test("Codestral gets the suffix first", async () => {
  const { server, generate, wire } = await watched("codestral");
  expect(await server.describe()).toMatchObject({ model: "codestral:latest", format: "mistral", context: 1024 });
  const [gap] = golden["mistral-v3"];
  const { promptTokens } = await generate(hole(gap), { maxTokens: 2 });
  expect(wire.bodies("/api/generate").at(-1)).toMatchObject({
    raw: true,
    prompt: `[SUFFIX]${gap.suffix}[PREFIX]${gap.prefix}`,
  });
  // Ollama puts a space before the suffix.
  expect(promptTokens).toBe(gap.ids.length + 1);
});

test("another model's own template lays out its holes, even at the end of a file", async () => {
  const { server, generate } = await watched("inserter");
  expect(await server.describe()).toMatchObject({ format: "native" });
  expect(await generate(hole({ prefix: "a" }))).toMatchObject({ text: "Done", finish: "end" });
});

test("a model goes on loading when the keystroke that began it is cancelled", async () => {
  const { server, generate, wire } = await watched("codestral", { context: 512 });
  const cancel = new AbortController();
  const first = server.generate({ prompt: hole({ prefix: "a" }), maxTokens: 1 }, () => {}, cancel.signal);
  await expect.poll(() => wire.bodies("/api/generate"), { interval: 1, timeout: 60_000 }).not.toEqual([]);
  cancel.abort();
  await expect(first).rejects.toMatchObject({ name: "AbortError" });
  await generate(hole({ prefix: "ab" }), { maxTokens: 1 });
  expect(wire.bodies("/api/generate").filter(({ prompt }) => !prompt)).toHaveLength(1);
  expect(ollama.log()).not.toContain("aborting load");
  const { models } = await (await fetch(`${ollama.url}/api/ps`)).json();
  expect(models).toContainEqual(expect.objectContaining({ name: "codestral:latest", context_length: 512 }));
});

test("a hole is cut down to the context, and a chat that is too long is refused", async () => {
  const { generate, chat } = await watched("devstral");
  const digits = "1234567\n".repeat(600);
  const { promptTokens } = await generate(hole({ prefix: digits }), { maxTokens: 1 });
  expect(promptTokens).toBeGreaterThan(256);
  expect(promptTokens).toBeLessThan(1024);
  await expect(chat(digits)).rejects.toThrow(/exceeds the context length.*Send less/);
});

test("a chat gives reasoning and a call, and takes its result", async () => {
  const { chat } = await watched("devstral");
  const messages = [{ role: "user", text: "Read a.py" }];
  const { text, reasoning, calls, finish } = await chat(messages, { tools: [READ_TOOL] });
  expect({ text, reasoning, finish }).toEqual({ text: "", reasoning: "Hmm", finish: "end" });
  expect(calls).toEqual([{ id: expect.stringMatching(/^\w{9}$/), name: "read", arguments: '{"file_path":"a.py"}' }]);

  messages.push({ role: "assistant", text, reasoning, calls }, { role: "tool", callId: calls[0].id, text: "x = 1" });
  expect(await chat(messages, { tools: [READ_TOOL] })).toMatchObject({ text: "Done", finish: "end", calls: [] });
});

test("over OpenAI's protocol it chats, and completion is refused", async () => {
  const { chat, generate } = await watched("devstral", { protocol: "openai" });
  expect(await chat("Read a.py", { tools: [READ_TOOL] })).toMatchObject({
    reasoning: "Hmm",
    calls: [{ name: "read" }],
  });
  await expect(generate(hole({ prefix: "a" }))).rejects.toThrow('Choose the protocol "ollama".');
});

test("a model without tools says so", async () => {
  await expect((await watched("starter")).chat("Hello", { tools: [READ_TOOL] })).rejects.toThrow(
    /does not support tools/,
  );
});

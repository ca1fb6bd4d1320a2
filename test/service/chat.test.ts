import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { messageOf } from "../../extension/providers/reply.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { hole } from "../support/scripted-model.ts";
import { engineIn, galerne } from "../support/sandbox.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const home = mkdtempSync(join(tmpdir(), "galerne-"));
afterAll(() => rmSync(home, { recursive: true, maxRetries: 5 }));

const user = (text) => ({ role: "user", text });
const SYSTEM = { role: "system", text: "You are a helpful assistant." };
const CAPITAL = "What is the capital of France?";
/** `<|im_end|>\n<|im_start|>user\nGo on.<|im_end|>\n<|im_start|>assistant\n`, in SmolLM2's tokens. */
const GO_ON = 14;

function starter() {
  const provider = engineIn(home).provider({ model: STARTER_GGUF, device: "cpu" });
  async function ask(messages, request = {}) {
    const parts = [];
    const reply = await provider.chat({ messages, maxTokens: 24, ...request }, (part) => parts.push(part));
    return { ...reply, message: messageOf(parts) };
  }
  return { provider, ask };
}

test("each turn computes only its new tokens, also with a completion in between", async () => {
  const { provider, ask } = starter();
  const messages = [SYSTEM, user(CAPITAL)];
  let last = await ask(messages);
  expect(last).toMatchObject({ finish: "end", message: { text: expect.stringContaining("Paris") } });

  for (let turn = 0; turn < 3; turn++) {
    await provider.generate({ prompt: hole({ prefix: `x = ${turn}\ny =` }), maxTokens: 2 }, () => {});
    messages.push(last.message, user("Go on."));
    const next = await ask(messages, { maxTokens: 8 });
    expect(next.promptTokens).toBe(last.promptTokens + last.outputTokens + GO_ON);
    // The token that reaches the limit is never run.
    expect(next.computedTokens).toBe(GO_ON + (last.finish === "limit" ? 1 : 0));
    last = next;
  }
});

test("a reply whose text encodes to other tokens is still found in the cache", async () => {
  const { ask } = starter();
  const messages = [SYSTEM, user("Invent some words.")];
  const tokenizer = new Tokenizer((await ModelFile.open(STARTER_GGUF)).vocabulary);
  let [message, shared] = [undefined, Infinity];
  for (let seed = 1; shared > 30; seed++) {
    ({ message } = await ask(messages, { maxTokens: 40, sampling: { temperature: 4, seed } }));
    const encoded = tokenizer.encode(message.text);
    shared = message.tokens.length < 40 ? Infinity : [...message.tokens, NaN].findIndex((id, i) => id !== encoded[i]);
  }
  const goOn = (reply) => ask([...messages, reply, user("Go on.")], { maxTokens: 1 });
  expect((await goOn(message)).computedTokens).toBe(GO_ON + 1);
  expect((await goOn({ ...message, tokens: undefined })).computedTokens).toBeGreaterThan(GO_ON + 5);
});

test("a cancel ends the parts at once, and keeps the cache", async () => {
  const { provider, ask } = starter();
  const messages = [SYSTEM, user("Tell me a long story about a lighthouse.")];
  const [parts, cancel] = [[], new AbortController()];
  const onPart = (part) => parts.push(part) === 6 && cancel.abort();
  await expect(provider.chat({ messages, maxTokens: 500 }, onPart, cancel.signal)).rejects.toThrow(/aborted/);
  expect(parts).toHaveLength(6);
  const { computedTokens } = await ask([...messages, messageOf(parts), user("Go on.")], { maxTokens: 1 });
  expect([GO_ON, GO_ON + 1]).toContain(computedTokens);
});

test("galerne chat answers, and says when it cannot", async () => {
  // Keeps the engine up between the commands.
  await engineIn(home).identify();
  const chat = (args, input, model = STARTER_GGUF) =>
    galerne(["--model", model, "chat", ...args], { input, env: { GALERNE_HOME: home } });

  const answer = (await chat([CAPITAL, "--json"])).json();
  expect(answer).toMatchObject({ text: expect.stringContaining("Paris"), reasoning: "", finish: "end" });
  expect(await chat(["-"], CAPITAL)).toMatchObject({ code: 0, stdout: `${answer.text}\n`, stderr: "" });
  expect((await chat([CAPITAL, "--max-tokens", "2"])).stderr).toMatch(/^The answer was cut short/);
  expect(await chat([" "])).toMatchObject({ code: 1, stderr: expect.stringMatching(/^The message is empty/) });
  expect(await chat(["Hi"], "", await writeTinyModel())).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^The model has no chat format.*\n$/),
  });
});

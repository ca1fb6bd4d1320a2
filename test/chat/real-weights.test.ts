import { globSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { STARTER_GGUF } from "../support/models.ts";
import { engineIn, folderWith, isRunning, writeFiles } from "../support/sandbox.ts";
import { hole } from "../support/scripted-model.ts";
import { windowWith } from "./support.ts";

/** `<|im_end|>\n<|im_start|>user\nGo on.<|im_end|>\n<|im_start|>assistant\n`, in SmolLM2's tokens. */
const GO_ON = 14;
const LOG = Array.from({ length: 12 }, (_, day) => `On day ${day} the wind was force ${(day * 5) % 9}.`).join("\n");

function starterIn(home) {
  const engine = engineIn(home);
  return { engine, name: "starter", provider: engine.provider({ model: STARTER_GGUF, device: "cpu" }) };
}

test("a turn computes only its new tokens, whatever has happened since the one before", async () => {
  const home = folderWith();
  let starter = starterIn(home);
  let window = await windowWith({ home, files: { "log.txt": LOG }, model: starter, maxTokens: 6 });
  const computed = async (question = "Go on.") => (await window.ask(question)).answer.usage.computedTokens;
  /** The last token of an answer that was cut or stopped may not have been run. */
  const expectOnlyNew = async () => expect([0, 1]).toContain((await computed()) - GO_ON);
  const complete = (x) =>
    starter.provider.generate({ prompt: hole({ prefix: `${x} = 1\ny =` }), maxTokens: 2 }, () => {});

  expect(await computed("Tell a long story about @log.txt")).toBeGreaterThan(150);
  await expectOnlyNew();
  for (const name of ["alpha", "beta", "gamma", "delta", "omega"]) await complete(name);
  writeFiles(window.root, { "log.txt": "Changed since." });
  await expectOnlyNew();

  const stopAtOnce = (onPart) => (part) => (onPart(part), void window.chat.stop());
  const chat = (request, onPart, signal) =>
    starter.provider.chat({ ...request, maxTokens: 500 }, stopAtOnce(onPart), signal);
  window.model = { ...starter, provider: { ...starter.provider, chat } };
  expect((await window.ask("Tell another long story.")).answer).toMatchObject({
    state: "stopped",
    text: expect.stringMatching(/\S/),
  });
  window.model = starter;
  await expectOnlyNew();

  writeFiles(window.root, { "AGENTS.md": "Write plainly." });
  window.guardrails.isSafe = true;
  const { attachments, answer } = await window.ask("Go on.");
  // A blank line follows each attachment.
  const attached = attachments.reduce((sum, { tokens }) => sum + tokens + 2, 0);
  expect([attachments.length, answer.usage.computedTokens <= GO_ON + attached + 1]).toEqual([2, true]);

  const saved = () => readdirSync(join(home, "conversations")).filter((name) => name.endsWith(".cache"));
  const before = saved();
  await vi.waitUntil(() => saved().some((name) => !before.includes(name)), { timeout: 60_000 });
  const { pid } = await starter.engine.identify();
  starter.engine.dispose();
  process.kill(pid, "SIGKILL");
  await vi.waitUntil(() => !isRunning(pid), { timeout: 60_000 });
  starter = starterIn(home);
  window = await window.again({ model: starter, guardrails: { isSafe: true }, maxTokens: 6 });
  await expectOnlyNew();

  // The checks run on the engine, but this model is too small to judge.
  const check = async (request, onPart, signal) => {
    if (request.sampling) return starter.provider.chat(request, onPart, signal);
    const reply = await starter.provider.chat({ ...request, maxTokens: 1 }, () => {}, signal);
    return (onPart({ kind: "text", text: "none" }), reply);
  };
  window.model = { ...starter, provider: { ...starter.provider, chat: check } };
  window.guardrails.isModerated = true;
  await expectOnlyNew();
  await complete("zeta");
  await expectOnlyNew();
});

test("another model's tokens are not taken for this one's, and a retry gives another answer", async () => {
  const home = folderWith();
  const window = await windowWith({ home, maxTokens: 12 });
  await window.ask("Hello");
  const starter = starterIn(home);
  window.model = starter;
  const messages = [
    ["system", "Be brief."],
    ["user", "Hello"],
    ["assistant", "Fine."],
    ["user", "Invent a story."],
  ];
  await starter.provider.chat({ messages: messages.map(([role, text]) => ({ role, text })), maxTokens: 1 }, () => {});
  const { answer } = await window.ask("Invent a story.");
  expect(answer.usage.computedTokens).toBe(1);

  let retries = 0;
  while ((await window.ask("Invent a story.", 1)).answer.text === answer.text) expect(++retries).toBeLessThan(5);
});

test("deleting a conversation removes the engine's cache of it", async () => {
  const home = folderWith();
  const starter = starterIn(home);
  const window = await windowWith({ home, files: { "log.txt": LOG }, model: starter, maxTokens: 1 });
  const saved = () => globSync("conversations/*.cache", { cwd: home });
  await window.ask("Read @log.txt");
  await vi.waitUntil(() => saved().length === 1, { timeout: 60_000 });
  await window.history.remove(window.chat.conversation.id, starter.engine);
  expect(saved()).toEqual([]);
});

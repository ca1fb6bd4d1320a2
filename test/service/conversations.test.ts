import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { STARTER_GGUF } from "../support/models.ts";
import { engineIn, folderWith, isRunning, writeFiles } from "../support/sandbox.ts";
import { hole } from "../support/scripted-model.ts";

const CHOICE = { model: STARTER_GGUF, device: "cpu" };
const LIST = Array.from({ length: 150 }, (_, i) => `Item ${i} is in box ${(i * 7) % 31}.`).join("\n");

async function chat(engine, messages) {
  let text = "";
  const reply = await engine.provider(CHOICE).chat({ messages, maxTokens: 6 }, (part) => (text += part.text));
  return { text, ...reply };
}

test("a long prompt shows progress and lets a completion through, and its next turn survives a killed engine", async () => {
  const home = folderWith();
  const events = [];
  const engine = engineIn(home, (progress) => events.push(progress));
  const messages = [{ role: "user", text: `${LIST}\nWhere is item 1?` }];
  const answering = chat(engine, messages).finally(() => events.push("answered"));
  const prefills = () => events.filter((it) => it?.stage === "prefill").map(({ fraction }) => fraction);
  await vi.waitUntil(() => prefills().length > 0, { timeout: 200_000, interval: 5 });
  await engine.provider(CHOICE).generate({ prompt: hole({ prefix: "x =" }), maxTokens: 1 }, () => {});
  events.push("completed");
  const first = await answering;
  expect(events.slice(-2)).toEqual([undefined, "answered"]);
  expect(events.indexOf("completed")).toBeLessThan(events.findLastIndex((it) => it?.stage === "prefill"));
  expect(prefills()).toEqual(prefills().toSorted());

  const saved = () => readdirSync(join(home, "conversations")).filter((name) => name.endsWith(".cache"));
  await vi.waitUntil(() => saved().length === 1, { timeout: 60_000 });
  const { pid } = await engine.identify();
  engine.dispose();
  process.kill(pid, "SIGKILL");
  await vi.waitUntil(() => !isRunning(pid), { timeout: 60_000 });

  const next = [...messages, { role: "assistant", text: first.text }, { role: "user", text: "And item 2?" }];
  const second = await chat(engineIn(home), next);
  expect(first.computedTokens).toBeGreaterThan(1500);
  expect(second.computedTokens).toBeLessThan(25);
});

test("an engine removes the files that a killed one was writing, and not those of a running one", async () => {
  const home = folderWith();
  const first = engineIn(home);
  const { pid } = await first.identify();
  first.dispose();
  process.kill(pid, "SIGKILL");
  await vi.waitUntil(() => !isRunning(pid), { timeout: 60_000 });
  const [abandoned, inUse] = [`${pid}-a.partial`, `${process.pid}-b.partial`];
  for (const folder of ["conversations", "scratch"]) writeFiles(join(home, folder), { [abandoned]: "", [inUse]: "" });

  await engineIn(home).identify();
  for (const folder of ["conversations", "scratch"]) expect(readdirSync(join(home, folder))).toEqual([inUse]);
});

test("a forgotten conversation and a one-off leave no file, and another conversation keeps its own", async () => {
  const home = folderWith();
  const engine = engineIn(home);
  const ask = (start, more) => {
    const messages = [{ role: "user", text: `${start}\n${LIST.slice(0, 200)}` }];
    return engine.provider(CHOICE).chat({ messages, maxTokens: 1, ...more }, () => {});
  };
  const saved = () => readdirSync(join(home, "conversations")).filter((name) => name.endsWith(".cache"));
  await ask("Saved, then forgotten.", { conversation: "a" });
  await vi.waitUntil(() => saved().length === 1, { timeout: 60_000 });
  await ask("Forgotten before it is saved.", { conversation: "a" });
  await engine.forget("a");
  await ask("Once.", { isOneOff: true });
  expect(saved()).toEqual([]);

  // The latest is saved last.
  await ask("Kept.", { conversation: "b" });
  await vi.waitUntil(() => saved().length > 0, { timeout: 60_000 });
  await engine.forget("c");
  const { pid } = await engine.identify();
  engine.dispose();
  process.kill(pid, "SIGKILL");
  await vi.waitUntil(() => !isRunning(pid), { timeout: 60_000 });
  expect(saved()).toHaveLength(1);
  const again = { messages: [{ role: "user", text: `Kept.\n${LIST.slice(0, 200)}` }], maxTokens: 1 };
  expect(
    await engineIn(home)
      .provider(CHOICE)
      .chat(again, () => {}),
  ).toMatchObject({ computedTokens: 1 });
});

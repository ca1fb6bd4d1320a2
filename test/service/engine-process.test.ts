import { chmodSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { STARTER_GGUF } from "../support/models.ts";
import { engineIn, folderWith, isRunning } from "../support/sandbox.ts";

const CHOICE = { model: STARTER_GGUF, device: "cpu" };
const COUNTING = "1, 2, 3, 4, 5,";

async function generate(engine, request, { onOutput = () => {}, signal } = {}) {
  let text = "";
  const collect = (output) => onOutput((text += output.text));
  const generation = await engine
    .provider(CHOICE)
    .generate({ prompt: COUNTING, maxTokens: 6, ...request }, collect, signal);
  return { text, ...generation };
}

test("the engine runs on the bundled Node, also when the client is Electron", async () => {
  vi.stubEnv("ELECTRON_RUN_AS_NODE", "1");
  vi.stubEnv("NODE_OPTIONS", "--require=/only/for/the/editor.js");
  const { executable } = await engineIn(folderWith()).identify().finally(vi.unstubAllEnvs);
  expect(executable).toBe(realpathSync("dist/node"));
  expect(executable).not.toBe(realpathSync(process.execPath));
});

test("clients that start together share one engine and one load, and it exits after the last", async () => {
  const home = folderWith();
  const clients = [engineIn(home), engineIn(home), engineIn(home)];
  const prompts = [COUNTING, "a, b, c, d,", "Monday, Tuesday,"];
  const results = await Promise.all(clients.map((client, i) => generate(client, { prompt: prompts[i] })));
  expect(results.map(({ text }) => text.split(",")[0])).toEqual([" 6", " e", " Wednesday"]);
  const [pid, ...others] = await Promise.all(clients.map(async (client) => (await client.identify()).pid));
  expect(others).toEqual([pid, pid]);

  clients[0].dispose();
  expect((await generate(clients[1])).text).toBe(" 6, 7,");
  expect(readFileSync(join(home, "engine.log"), "utf8").match(/^Loaded/gm)).toHaveLength(1);

  for (const client of clients) client.dispose();
  await vi.waitUntil(() => !isRunning(pid), { timeout: 30_000 });
  expect(readdirSync(join(home, "run"))).toEqual([]);
});

test("an engine killed in mid-answer gives a clear message, and the next request starts another", async () => {
  const engine = engineIn(folderWith());
  const { pid } = await engine.identify();
  const onOutput = (text) => text === " " && process.kill(pid, "SIGKILL");
  await expect(generate(engine, { maxTokens: 1000 }, { onOutput })).rejects.toThrow(
    /^The engine stopped unexpectedly.*engine.log/,
  );
  expect((await generate(engine)).text).toBe(" 6, 7,");
});

test("an engine that keeps dying is not restarted for ever", async () => {
  const engine = engineIn(folderWith());
  for (let crash = 0; crash < 3; crash++) {
    process.kill((await engine.identify()).pid, "SIGKILL");
    await expect(engine.survey("cpu")).rejects.toThrow(/stopped unexpectedly/);
  }
  await expect(engine.survey("cpu")).rejects.toThrow(/keeps stopping/);
});

test.each(["cancels", "goes away"])("a client that %s frees the engine, and its prompt stays cached", async (how) => {
  const home = folderWith();
  const [leaving, staying, cancel] = [engineIn(home), engineIn(home), new AbortController()];
  const onOutput = () => (how === "cancels" ? cancel.abort() : leaving.dispose());
  await expect(generate(leaving, { maxTokens: 4000 }, { onOutput, signal: cancel.signal })).rejects.toThrow();
  expect(await generate(staying)).toMatchObject({ text: " 6, 7,", computedTokens: 1 });
});

test("only the user can reach the socket, however deep or open the home folder is", async () => {
  const home = join(folderWith(), "deep".repeat(30), "ディレクトリ with spaces");
  expect((await engineIn(home).survey("cpu")).device).toBe("cpu");
  expect(statSync(join(home, "run")).mode & 0o777).toBe(0o700);

  const open = join(folderWith(), "run");
  mkdirSync(open);
  chmodSync(open, 0o777);
  await engineIn(join(open, "..")).identify();
  expect(readdirSync(open)).toEqual([]);
  expect(statSync(join(tmpdir(), `galerne-${process.getuid()}`)).mode & 0o777).toBe(0o700);
});

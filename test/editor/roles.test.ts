// The editor's providers and status text, with the built engine and real weights but no window.
import { readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { ActiveModels } from "../../extension/editor/models/active-models.ts";
import { ServerKeys } from "../../extension/editor/models/server-keys.ts";
import { statusText } from "../../extension/editor/status-text.ts";
import { KEY } from "../servers/support/client.ts";
import { mistralApi } from "../servers/support/mistral-api.ts";
import { asRemote } from "../servers/support/recorder.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { engineIn, folderWith } from "../support/sandbox.ts";

const settings = vi.hoisted(() => new Map());
vi.mock("vscode", () => ({
  workspace: { getConfiguration: () => ({ get: (name, otherwise) => settings.get(name) ?? otherwise }) },
  window: { showErrorMessage: async () => {} },
}));

async function windowWith(named) {
  settings.clear();
  for (const entry of Object.entries({ device: "cpu", noProxy: ["*"], ...named })) settings.set(...entry);
  const [home, secrets] = [folderWith(), new Map()];
  const keys = new ServerKeys({ get: (name) => secrets.get(name), store: (name, key) => secrets.set(name, key) });
  const models = new ActiveModels(engineIn(home), keys, { info() {}, error() {} }, () => {});
  onTestFinished(() => models.dispose());
  await models.refresh();
  async function ask(role) {
    let text = "";
    const messages = [{ role: "user", text: "What is the capital of France?" }];
    await models.provider(role).chat({ messages, maxTokens: 8 }, (part) => (text += part.text));
    return text;
  }
  return { home, keys, ask, status: (more) => statusText({ state: models.state, ...more }) };
}

test("each role asks its own model, and the engine starts only for one that is on this machine", async () => {
  const server = await standIn(mistralApi, () => ["From afar"]);
  const remote = `mistral+${asRemote(server.url)}#mistral-medium-latest`;
  const { home, keys, ask } = await windowWith({ model: remote, chatModel: STARTER_GGUF, agentModel: remote });
  await keys.save(asRemote(server.url), KEY);
  expect([await ask("agent"), readdirSync(home)]).toEqual(["From afar", []]);
  expect(await ask("chat")).toMatch(/Paris/);
  expect(server.asked).toHaveLength(1);
});

test("a key goes only to the origin that it was given for", async () => {
  const [first, second] = [await standIn(mistralApi, () => []), await standIn(mistralApi, () => [])];
  const { keys, ask, status } = await windowWith({
    model: `mistral+${second.url}#a`,
    chatModel: `mistral+${second.url}#a`,
  });
  await keys.save(first.url, KEY);
  await expect(ask("chat")).rejects.toThrow(/key is missing or refused/);
  expect(new Set(second.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
  expect(status()).toMatchObject({ icon: "warning", destinations: undefined });
});

test("the status names where a chat's code goes, whatever else it shows", async () => {
  const { url } = await standIn(mistralApi, () => []);
  const { status } = await windowWith({ model: STARTER_GGUF, chatModel: `mistral+${asRemote(url)}#a` });
  const situations = {
    "model.gguf · CPU": {},
    "model.gguf · CPU · on battery": { isOnBattery: true },
    "Reading the prompt with model.gguf 40%": { progress: { stage: "prefill", model: STARTER_GGUF, fraction: 0.4 } },
    Galerne: { pause: "completions are snoozed" },
  };
  for (const [label, situation] of Object.entries(situations)) {
    expect(status(situation)).toMatchObject({ label, destinations: new URL(asRemote(url)).host });
  }
});

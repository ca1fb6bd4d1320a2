// The editor's providers and status text, with the built engine and real weights but no window.
import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { ActiveModels } from "../../extension/editor/models/active-models.ts";
import { removeModel } from "../../extension/editor/models/choose-model.ts";
import { connectToServer } from "../../extension/editor/models/connect.ts";
import { pickModel } from "../../extension/editor/models/model-list.ts";
import { ServerKeys } from "../../extension/editor/models/server-keys.ts";
import { statusText } from "../../extension/editor/status-text.ts";
import { KEY } from "../servers/support/client.ts";
import { cloudOllama } from "../servers/support/cloud-ollama.ts";
import { mistralApi } from "../servers/support/mistral-api.ts";
import { asRemote } from "../servers/support/recorder.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { mockHub } from "../support/mock-hub.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { engineIn, folderWith } from "../support/sandbox.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const { settings, env, window } = vi.hoisted(() => ({
  settings: new Map(),
  env: {},
  window: {
    showErrorMessage: async () => {},
    showWarningMessage: async (_message, _options, button) => button,
    withProgress: (_, work) => work({}, { onCancellationRequested() {} }),
  },
}));
vi.mock("vscode", () => ({
  env,
  window,
  workspace: {
    getConfiguration: () => ({
      get: (name, otherwise) => (settings.has(name) ? settings.get(name) : otherwise),
      update: (name, value) => (value === undefined ? settings.delete(name) : settings.set(name, value)),
    }),
  },
  ConfigurationTarget: {},
  ProgressLocation: {},
  QuickPickItemKind: {},
}));

/** Answers each list with the next of `labels`, and gives the items that were picked. */
function picking(...labels) {
  const picked = [];
  window.showQuickPick = async (items) => {
    picked.push((await items).find(({ label }) => label === labels[picked.length]));
    return picked.at(-1);
  };
  return picked;
}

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
  return { home, keys, models, ask, status: (more) => statusText({ state: models.state, ...more }) };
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

test("the key for this machine's localhost does not go to a remote host's", async () => {
  const { keys } = await windowWith({ model: "openai+https://gpu.example#a" });
  const urls = ["http://localhost:8000", "https://gpu.example"];
  for (const url of urls) await keys.save(url, KEY);
  env.remoteName = "ssh-remote";
  onTestFinished(() => void delete env.remoteName);
  expect(await Promise.all(urls.map((url) => keys.get(url)))).toEqual([undefined, KEY]);
});

test("a local server's cloud model gets a role only once the user has seen where code goes", async () => {
  const [{ url }, { models }] = [await cloudOllama(), await windowWith({})];
  window.showInputBox = async () => url;
  picking("Ollama", "big:cloud");
  await connectToServer(models, ["completion"]);
  expect(settings.get("model")).toBeUndefined();

  const picked = picking("Ollama", "big:cloud", "For completion");
  await connectToServer(models, ["completion"]);
  expect(picked[2].description).toBe("code goes to cloud.example as you type");
  expect(settings.get("model")).toBe(`ollama+${url}#big:cloud`);
});

test.each([
  ["qwen2.5-coder-0.5b-instruct", ["chatModel"]],
  ["Qwen/Qwen2.5-Coder-0.5B-Instruct-GGUF:Q2_K", ["model", "agentModel"]],
])("removing %s empties the settings that name its file, and no others", async (name, kept) => {
  const [repository, tiny] = ["Qwen/Qwen2.5-Coder-0.5B-Instruct-GGUF", readFileSync(await writeTinyModel())];
  const hub = await mockHub({ [repository]: { "a-q8_0.gguf": tiny, "a-q2_k.gguf": tiny } });
  const named = { model: "qwen2.5-coder-0.5b-instruct", chatModel: `${repository}:Q2_K`, agentModel: repository };
  const { models } = await windowWith(named);
  for (const model of Object.values(named)) {
    await models.engine.pull({ model, device: "cpu" }, { HF_ENDPOINT: hub.endpoint });
  }
  picking(name);
  await removeModel(models);
  expect(Object.keys(named).filter((setting) => settings.has(setting))).toEqual(kept);
});

test("a model that only completes is not lent to the chat, nor taken for it", async () => {
  const base = await writeTinyModel();
  const { models, ask } = await windowWith({ model: base });
  expect(Object.keys(models.state.models)).toEqual(["completion"]);
  await expect(ask("chat")).rejects.toThrow(/no model for chat and refactors/);

  window.showInputBox = async () => base;
  picking("$(edit) Another model…");
  await expect(pickModel(models, models.state.survey, ["chat"])).rejects.toThrow(/can only complete code/);
  expect(settings.has("chatModel")).toBe(false);
});

test("a chat model whose download failed is fetched again when the user asks again", async () => {
  const repositories = {};
  vi.stubEnv("HF_ENDPOINT", (await mockHub(repositories)).endpoint);
  const toasts = vi.spyOn(window, "showErrorMessage");
  onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
  const { models, ask, status } = await windowWith({ chatModel: "acme/chat" });
  await expect(ask("chat")).rejects.toThrow(/Cannot get acme\/chat/);
  expect(status().icon).toBe("warning");

  repositories["acme/chat"] = { "a-q8_0.gguf": readFileSync(STARTER_GGUF) };
  expect(await ask("chat")).toMatch(/Paris/);
  const tooLong = { messages: [{ role: "user", text: "word ".repeat(9000) }], maxTokens: 1 };
  await expect(models.provider("chat").chat(tooLong, () => {})).rejects.toThrow(/The prompt has/);
  // Whoever asked shows the error, and the model is as good as before.
  expect([toasts.mock.calls, models.state.error]).toEqual([[], undefined]);
});

test("a setting that is not text counts as empty", async () => {
  const { status } = await windowWith({ model: STARTER_GGUF, chatModel: null, agentModel: false });
  expect(status().label).toBe("model.gguf · CPU");
});

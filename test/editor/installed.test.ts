import { readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CATALOGUE } from "../../engine/store/catalogue.ts";
import { KEY } from "../servers/support/client.ts";
import { mistralApi } from "../servers/support/mistral-api.ts";
import { asRemote } from "../servers/support/recorder.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { mockHub } from "../support/mock-hub.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { putInOllama } from "../support/other-tools.ts";
import { folderWith } from "../support/sandbox.ts";
import { writeTinyModel } from "../support/tiny-model.ts";
import { EDITOR_NODE } from "./code-server.ts";
import { openEditor } from "./installed-editor.ts";

const SOURCE = "def fibonacci(n):\n    if n < 2:\n        return n\n    ";
const COMPLETED = /\n {4}return fibonacci\(n ?- ?1\) \+ fibonacci\(n ?- ?2\)$/;

const openSource = (settings, env, files) => openEditor({ files: { "fibonacci.py": SOURCE, ...files }, settings, env });

/** Waits for ghost text that ends the recursion, presses Tab, and checks what was saved. */
async function accept({ page, read, screenshot }, name) {
  await page.locator(".ghost-text-decoration", { hasText: "2" }).first().waitFor();
  if (name) await screenshot(name);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ControlOrMeta+s");
  await expect.poll(() => read("fibonacci.py"), { timeout: 10_000 }).toMatch(COMPLETED);
}

const NO_WIDGET = { "editor.quickSuggestions": { other: "off" } };

test("typing shows ghost text from real weights on WebGPU, and Tab accepts it", async () => {
  // A workspace's settings must name no model and no server.
  const { url, requests } = await standIn(mistralApi, () => []);
  const own = ["model", "chatModel", "agentModel"].map((name) => [
    `galerne.${name}`,
    `mistral+${url}#codestral-latest`,
  ]);
  const files = { ".vscode/settings.json": JSON.stringify(Object.fromEntries(own)) };
  const editor = await openSource({ "galerne.model": STARTER_GGUF, "galerne.device": "gpu", ...NO_WIDGET }, {}, files);
  await editor.status("model.gguf · GPU").waitFor();
  await editor.type("return fibon");
  await accept(editor, "ghost-text");

  const { engine, log } = await editor.doctor();
  expect(readFileSync(log, "utf8").match(/^Loaded .*/gm)).toEqual([`Loaded ${STARTER_GGUF} on the gpu`]);
  expect(engine.executable).toBe(realpathSync(editor.installed("dist/node")));
  expect(engine.executable).not.toBe(realpathSync(EDITOR_NODE));
  expect(requests).toEqual([]);
});

test("the first run offers models for every role, with size and licence, outlasts a failed download, and completes", async () => {
  const [starter, tiny] = [STARTER_GGUF, await writeTinyModel()].map((path) => readFileSync(path));
  const repositories = CATALOGUE.map((it) => [
    it.repository,
    { [it.file]: it.roles.includes("chat") ? tiny : starter },
  ]);
  const served = {};
  const hub = await mockHub(served);
  const editor = await openSource({ "galerne.device": "cpu" }, { HF_ENDPOINT: hub.endpoint });
  const offer = editor.toast(/531 MB.*qwen2.5-coder-0.5b for completion, and \S+ for chat and agent .*Apache-2.0/);
  await offer.waitFor();
  await editor.screenshot("first-run");
  expect(hub.requests).toEqual([]);

  await offer.getByRole("button", { name: /^Download \(.* GB/ }).click();
  await editor.toast("Cannot get qwen2.5-coder-0.5b").waitFor();
  Object.assign(served, Object.fromEntries(repositories));
  await editor.toast("Cannot get").getByRole("button", { name: "Try Again" }).click();
  await editor.status("qwen2.5-coder-0.5b · CPU").waitFor();
  await editor.page.locator('.statusbar-item[aria-label*="For chat and agent"]').waitFor();
  // An engine that is killed costs the user nothing but a reload of the model.
  const { pid } = (await editor.doctor()).engine;
  process.kill(pid, "SIGKILL");
  await editor.type("return fibonacci(");
  await accept(editor);
  expect((await editor.doctor()).engine.pid).not.toBe(pid);

  // The engine runs beside the extension host, which for code-server is a remote one.
  await editor.status(`CPU on ${hostname()}`).click();
  await editor.page.getByText("Explain the last completion").click();
  await editor.page.getByText("Prompt: typed so far").waitFor();
  await editor.screenshot("explanation");

  await editor.status("CPU").hover();
  await editor.page.locator(".monaco-hover", { hasText: /For chat and agent: .*4,096 tokens of context/s }).waitFor();
  await editor.screenshot("status");
  await editor.command("Choose Model");
  await editor.row(/Completion.*qwen2.5-coder-0.5b.*4K of context/s).waitFor();
  await editor.screenshot("roles");
  await editor.enter("Galerne's models", "Remove a model");
  await editor.choose(/qwen2.5-coder-0.5b.*in use for completion/s);
  await editor.dialog("Delete qwen2.5-coder-0.5b?").getByRole("button", { name: "Delete" }).click();
  await editor.status("qwen2.5-coder-0.5b ·").waitFor({ state: "detached" });
  const { models, roles } = await editor.doctor();
  expect(models.map(({ name }) => name)).toEqual([roles.chat.model]);
});

test("ghost text continues the suggest widget's choice, and a model that goes bad gets a warning", async () => {
  const model = join(folderWith({ "own.gguf": readFileSync(STARTER_GGUF) }), "own.gguf");
  const editor = await openSource({ "galerne.model": model, "galerne.device": "cpu" });
  await editor.status("own.gguf · CPU").waitFor();
  await editor.type("return fibon");
  await editor.page.keyboard.press("Control+Space");
  await editor.page.locator(".suggest-widget.visible", { hasText: "fibonacci" }).waitFor();
  await editor.page.locator(".ghost-text-decoration-preview", { hasText: "2" }).first().waitFor();
  await editor.screenshot("widget");
  await editor.page.keyboard.press("Tab");
  await accept(editor);

  writeFileSync(`${model}.new`, "not a model");
  renameSync(`${model}.new`, model);
  await editor.type("\nx = 1");
  await editor.toast(/own.gguf: it is not a GGUF file/).waitFor();
  await editor.status("Galerne").locator(".codicon-warning").waitFor();
});

test("the pickers lead to other tools' models and to a server", async () => {
  const hub = await mockHub({});
  const env = { HF_ENDPOINT: hub.endpoint, OLLAMA_MODELS: folderWith(), no_proxy: "*" };
  putInOllama(env.OLLAMA_MODELS, "registry.ollama.ai/library/tiny/latest", { model: readFileSync(STARTER_GGUF) });
  const editor = await openSource({ "galerne.device": "cpu", ...NO_WIDGET }, env);
  await editor.dismiss("Galerne needs a model");
  const pick = async (role, row) => {
    await editor.status(/./).click();
    await editor.choose(new RegExp(`^\\s*${role}`));
    await editor.row("Another model").waitFor();
    await editor.screenshot(`models-for-${role.toLowerCase()}`);
    await editor.enter("The model for", row);
  };

  await editor.status("choose a model").waitFor();
  await pick("Completion", "Another model");
  const truncated = join(folderWith({ "cut.gguf": readFileSync(STARTER_GGUF).subarray(0, 5e6) }), "cut.gguf");
  await editor.enter("or an absolute path", truncated);
  await editor.toast(/cut.gguf: it is cut short/).waitFor();
  await editor.screenshot("bad-model");

  await pick("Completion", "codestral-22b");
  await editor.dialog("Non-Production").waitFor();
  await editor.screenshot("licence");
  await editor.dialog("Non-Production").getByRole("button", { name: "Cancel" }).click();
  await pick("Chat", "ollama:tiny");
  await expect.poll(editor.settings, { timeout: 30_000 }).toMatchObject({ "galerne.chatModel": "ollama:tiny:latest" });
  expect([hub.requests, await editor.status("choose a model").count()]).toEqual([[], 1]);

  const server = await standIn(mistralApi, () => [" fibonacci(n - 1) + fibonacci(n - 2)", "\n"]);
  const url = asRemote(server.url);
  await editor.command("Connect to a Server");
  await editor.choose("Mistral API");
  await editor.enter("Its address", url);
  await editor.enter("The key for", "a-wrong-key");
  await editor.enter("refused that key", KEY);
  await editor.choose("codestral-2508");
  await editor.choose(/For completion\s*code goes to/);
  await editor
    .status(`codestral-2508 · ${new URL(url).host}`)
    .locator(".codicon-cloud-upload")
    .waitFor();
  expect([editor.settings()["galerne.model"], server.asked]).toEqual([`mistral+${url}#codestral-2508`, []]);
  await editor.type("return");
  await accept(editor, "server");

  await editor.command("Forget a Server's Key");
  await editor.choose(url);
  await editor.toast("has forgotten the key").waitFor();
  await editor.type("\nx = 1");
  await editor.toast("key is missing or refused").getByRole("button", { name: "Set Key" }).waitFor();
  // Where code goes is shown beside a warning too.
  await editor.status(new URL(url).host).locator(".codicon-warning").waitFor();
  await editor.screenshot("server-refused");
  expect(server.requests.at(-1).headers.authorization).toBeUndefined();
});

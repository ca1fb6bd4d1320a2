import { mkdtempSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packageExtension, VSIX } from "../../scripts/package.ts";
import { mockHub } from "../support/mock-hub.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { folderWith, galerne } from "../support/sandbox.ts";
import { EDITOR_NODE, installExtension, startCodeServer } from "./code-server.ts";

const SOURCE = "def fibonacci(n):\n    if n < 2:\n        return n\n    ";
const COMPLETED = /\n {4}return fibonacci\(n ?- ?1\) \+ fibonacci\(n ?- ?2\)$/;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "galerne-")));
const extensions = join(scratch, "extensions");
const installed = (path) =>
  join(
    extensions,
    readdirSync(extensions).find((name) => name.startsWith("galerne")),
    path,
  );

beforeAll(async () => {
  await packageExtension();
  installExtension(scratch, extensions, resolve(VSIX));
});
afterAll(() => rmSync(scratch, { recursive: true }));

/** VS Code with the packaged extension installed, showing SOURCE. */
async function openEditor(settings, env = {}) {
  const [workspace, folder] = [folderWith({ "fibonacci.py": SOURCE }), folderWith()];
  const file = join(workspace, "fibonacci.py");
  env = { GALERNE_HOME: join(folder, "home"), ...env };
  const editor = await startCodeServer({ folder, extensions, settings, env });
  onTestFinished(() => editor.close());
  const { page } = editor;
  const reload = () => editor.open(workspace, { openFile: file });
  await reload();
  const screenshot = (name) => page.screenshot({ path: `.cache/screenshots/${name}.png`, animations: "disabled" });
  return {
    page,
    reload,
    screenshot,
    status: (text) => page.locator('[id="galerne.galerne.galerne.status"]', { hasText: text }),
    toast: (text) => page.locator(".notification-toast", { hasText: text }),
    doctor: async () => (await galerne(["doctor", "--json"], { env, script: installed("dist/cli.js") })).json(),
    async type(text) {
      await page.locator(".editor-instance .view-lines").click();
      await page.keyboard.press("ControlOrMeta+End");
      await page.keyboard.type(text, { delay: 40 });
    },
    /** Waits for ghost text that ends the recursion, presses Tab, and checks what was saved. */
    async accept(name) {
      await page.locator(".ghost-text-decoration", { hasText: "2" }).first().waitFor();
      if (name) await screenshot(name);
      await page.keyboard.press("Tab");
      await page.keyboard.press("ControlOrMeta+s");
      await expect.poll(() => readFileSync(file, "utf8"), { timeout: 10_000 }).toMatch(COMPLETED);
    },
  };
}

const NO_WIDGET = { "editor.quickSuggestions": { other: "off" } };

test("typing shows ghost text from real weights on WebGPU, and Tab accepts it", async () => {
  const editor = await openEditor({ "galerne.model": STARTER_GGUF, "galerne.device": "gpu", ...NO_WIDGET });
  await editor.status("model.gguf · GPU").waitFor();
  await editor.type("return fibon");
  await editor.accept("ghost-text");

  const { engine, log } = await editor.doctor();
  expect(readFileSync(log, "utf8").match(/^Loaded .*/gm)).toEqual([`Loaded ${STARTER_GGUF} on the gpu`]);
  expect(engine.executable).toBe(installed("dist/node"));
  expect(engine.executable).not.toBe(realpathSync(EDITOR_NODE));
});

test("the first run offers a model, with its size and licence, and then completes with it", async () => {
  const weights = { "qwen2.5-coder-0.5b-q8_0.gguf": readFileSync(STARTER_GGUF) };
  const hub = await mockHub({ "ggml-org/Qwen2.5-Coder-0.5B-Q8_0-GGUF": weights });
  const editor = await openEditor({ "galerne.device": "cpu" }, { HF_ENDPOINT: hub.endpoint });
  const offer = editor.toast(/qwen2.5-coder-0.5b .*521 MB .*Apache-2.0/);
  await offer.waitFor();
  await editor.screenshot("first-run");
  expect(hub.requests).toEqual([]);

  await offer.getByRole("button", { name: "Download" }).click();
  await editor.status("qwen2.5-coder-0.5b · CPU").waitFor();
  // An engine that is killed costs the user nothing but a reload of the model.
  const { pid } = (await editor.doctor()).engine;
  process.kill(pid, "SIGKILL");
  await editor.type("return fibonacci(");
  await editor.accept();
  expect((await editor.doctor()).engine.pid).not.toBe(pid);

  // The engine runs beside the extension host, which for code-server is a remote one.
  await editor.status(`CPU on ${hostname()}`).click();
  await editor.page.getByText("Explain the last completion").click();
  await editor.page.getByText("Prompt: typed so far").waitFor();
  await editor.screenshot("explanation");
});

test("ghost text continues the suggest widget's choice, and a model that goes bad gets a warning", async () => {
  const model = join(folderWith({ "own.gguf": readFileSync(STARTER_GGUF) }), "own.gguf");
  const editor = await openEditor({ "galerne.model": model, "galerne.device": "cpu" });
  await editor.status("own.gguf · CPU").waitFor();
  await editor.type("return fibon");
  await editor.page.keyboard.press("Control+Space");
  await editor.page.locator(".suggest-widget.visible", { hasText: "fibonacci" }).waitFor();
  await editor.page.locator(".ghost-text-decoration-preview", { hasText: "2" }).first().waitFor();
  await editor.screenshot("widget");
  await editor.page.keyboard.press("Tab");
  await editor.accept();

  writeFileSync(`${model}.new`, "not a model");
  renameSync(`${model}.new`, model);
  await editor.type("\nx = 1");
  await editor.toast(/own.gguf: it is not a GGUF file/).waitFor();
  await editor.status("Galerne").locator(".codicon-warning").waitFor();
});

test("a declined offer is not repeated, and a bad model gets a message that names the cause", async () => {
  const editor = await openEditor({ "galerne.device": "cpu" });
  const { page } = editor;
  await editor.toast("Galerne needs a model").getByRole("button", { name: "Not Now" }).click();
  // The workbench saves an extension's state a moment later.
  await page.waitForTimeout(6000);
  await editor.reload();
  await editor.status("choose a model").click();
  const another = page.locator(".quick-input-list .monaco-list-row", { hasText: "Another model" });
  await another.waitFor();
  await editor.screenshot("choose-model");
  expect(await editor.toast("Galerne needs a model").count()).toBe(0);

  const truncated = join(folderWith({ "cut.gguf": readFileSync(STARTER_GGUF).subarray(0, 5e6) }), "cut.gguf");
  await another.click();
  await page.getByText("or an absolute path").waitFor();
  await page.locator(".quick-input-box input").fill(truncated);
  await page.keyboard.press("Enter");
  await editor.toast(/cut.gguf: it is cut short/).waitFor();
  await editor.screenshot("bad-model");
  expect(await editor.status("choose a model").count()).toBe(1);
});

// A new user's first steps, on a machine whose network is down. Each test goes on from the one before.
import { join } from "node:path";
import { expect, inject } from "vitest";
import { mistralApi } from "../servers/support/mistral-api.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { cutNetwork, networkUse, SCRIPTS } from "../support/no-network.ts";
import { testInOneWindow } from "./installed-editor.ts";

const LOG = join(inject("runFolder"), "network.jsonl");
const RENAME = "Rename the function to rectangle_area.";
const OFFER = "Galerne needs a model";

const test = testInOneWindow({
  files: {
    "fibonacci.py": "def fibonacci(n):\n    if n < 2:\n        return n\n    return fibon",
    "area.py": "def area(w, h):\n    return w * h\n",
    "harbour.txt": "The boat is called Marigold.\n",
  },
  settings: { "galerne.device": "cpu", "editor.quickSuggestions": { other: "off" } },
  env: { no_proxy: "*" },
  patch: (extension) => cutNetwork(join(extension, "dist"), LOG),
});

test("an offer that was declined does not come again at the next start, also with the chat open", async ({
  editor,
}) => {
  await editor.dismiss(OFFER);
  // The workbench saves an extension's state a moment later.
  await editor.page.waitForTimeout(6000);
  await editor.reload();
  await editor.status("choose a model").waitFor();
  await editor.command("Open Chat");
  await editor
    .webview()
    .getByRole("button", { name: /^Download / })
    .waitFor();
  await editor.screenshot("declined");
  await editor.command("Show Notifications", "Notifications");
  await editor.page.locator(".notifications-center.visible").waitFor();
  expect(
    await editor.page.locator(".notification-list-item, .monaco-dialog-box").filter({ hasText: "Galerne" }).count(),
  ).toBe(0);
  await editor.command("Hide Notifications", "Notifications");
});

test("one choice enables completion, the chat and refactors", async ({ editor }) => {
  const { page } = editor;
  await editor.status("choose a model").click();
  await editor.choose("One model for all three");
  await editor.enter("The model for", "Another model");
  await editor.enter("or an absolute path", STARTER_GGUF);
  await editor.status("model.gguf · CPU").waitFor();

  await editor.type("acci(");
  await page.locator(".ghost-text-decoration", { hasText: "2" }).first().waitFor();
  await page.keyboard.press("Tab");

  await page.keyboard.press("ControlOrMeta+p");
  await page.keyboard.type("area.py");
  await editor.choose("area.py");
  await page.locator(".tab.active", { hasText: "area.py" }).waitFor();
  await editor.command("Edit by Instruction");
  await editor.enter("of area.py", RENAME);
  await page.locator(".monaco-diff-editor .modified .view-lines", { hasText: "rectangle_area" }).first().waitFor();
  await editor.screenshot("offline");

  const question = editor.webview().getByLabel("Ask Galerne");
  await question.fill("@harbour.txt What is the boat called?");
  await question.press("Enter");
  await editor
    .webview()
    .getByRole("button", { name: /^harbour.txt/ })
    .waitFor();
  // The panel samples, so its answer may say anything, and go on for thousands of tokens.
  const answer = editor.webview().locator('[aria-label="Answer 1"]');
  await answer.locator(".markdown", { hasText: /\w/ }).first().waitFor();
  await question.press("Escape");
  await answer.and(editor.webview().locator("[aria-busy=false]")).waitFor();
});

test("those work from the command line too, and nothing has tried to connect", async ({ editor }) => {
  const run = async (...args) => (await editor.galerne(["--model", STARTER_GGUF, "--device", "cpu", ...args])).stdout;
  expect(await run("complete", "fibonacci.py:4:17")).toContain("acci");
  expect(await run("chat", "--max-tokens", "32", "@harbour.txt What is the boat called?")).toContain("Marigold");
  expect(await run("refactor", "edit", "area.py:1", "-i", RENAME)).toContain("+def rectangle_area");
  expect(networkUse(LOG)).toEqual({ scripts: SCRIPTS, attempts: [] });
});

test("the stub would have caught a connection", async ({ editor }) => {
  const { url, requests } = await standIn(mistralApi, () => ["Hello"]);
  await editor.galerne(["--server", url, "--protocol", "mistral", "--model", "a", "chat", "Hello"]);
  await editor.galerne(["pull", "acme/tiny"], { env: { HF_ENDPOINT: url } });
  editor.configure({ "galerne.chatModel": `mistral+${url}#a` });
  const attempts = ["cli.js", "engine.js", "extension.cjs"].map((script) => `${script} to ${new URL(url).port}`);
  await expect.poll(() => networkUse(LOG).attempts, { timeout: 60_000 }).toEqual(attempts);
  expect(requests).toEqual([]);
});

import { expect } from "vitest";
import { recorder, sendJson } from "../servers/support/recorder.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { testInOneWindow } from "./installed-editor.ts";

const ADD = "def f(a, b):\r\n    return a + b\r\n";
const test = testInOneWindow({
  files: { "a.py": ADD, "b.json": '{\n  "a": 1\n  "b": 2\n}\n' },
  settings: { "galerne.model": STARTER_GGUF, "galerne.device": "cpu", "galerne.enabled": false },
});
const SLOW = { timeout: 120_000 };

test("a refactor is run, accepted and undone", async ({ editor }) => {
  const { page } = editor;
  await editor.status("").waitFor();
  await page.locator(".editor-instance .view-line", { hasText: "return" }).click();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.press("g");
  await editor.enter("Edit lines 1–2 of a.py", "Rename the function f to add_numbers.");
  await page.locator(".editor.modified .view-lines", { hasText: "add_numbers" }).first().waitFor(SLOW);
  await editor.screenshot("refactor-review");
  await editor.command("Accept Proposal");

  const save = async (text) => {
    await page.locator(".tab.active.dirty").waitFor();
    await page.keyboard.press("ControlOrMeta+s");
    await expect.poll(() => editor.read("a.py"), SLOW).toBe(text);
    await page.locator(".tab.dirty").waitFor({ state: "detached" });
  };
  await page.locator(".monaco-diff-editor").waitFor({ state: "detached" });
  await save(ADD.replace("f(", "add_numbers("));
  await page.keyboard.press("ControlOrMeta+z");
  await save(ADD);
});

test("Explain selects the function and asks the chat", async ({ editor }) => {
  await editor.command("Refactor…");
  await editor.choose("Explain");
  await editor
    .webview()
    .getByRole("button", { name: /^a.py:1-2/ })
    .waitFor(SLOW);
  await editor.webview().getByRole("button", { name: "Stop" }).click();
});

test("the light bulb offers a fix for a problem, and the refactors", async ({ editor }) => {
  const { page } = editor;
  await editor.command("Show Explorer", "View");
  await page.locator(".explorer-item", { hasText: "b.json" }).click();
  await page.locator(".squiggly-error").waitFor(SLOW);
  await page.locator(".editor-instance .view-line", { hasText: '"b"' }).getByText('"b"').click();
  await page.keyboard.press("ControlOrMeta+.");
  const offers = page.locator(".action-widget .monaco-list-row", { hasText: "Galerne" });
  await offers.first().waitFor();
  expect(await offers.allInnerTexts()).toEqual(
    expect.arrayContaining([
      expect.stringContaining("Fix This Problem"),
      expect.stringContaining("Edit by Instruction"),
    ]),
  );
});

test("a server is sent nothing before the instruction, and Cancel ends its request", async ({ editor }) => {
  const chats = [];
  const { url, requests } = await recorder(({ path, body }, response) => {
    if (path === "/v1/chat/completions") chats.push({ body, response });
    else sendJson(response, path === "/v1/models" ? 200 : 404, { data: [{ id: "served" }] });
  });
  editor.configure({ "galerne.chatModel": `openai+${url}#served` });
  await expect.poll(() => requests.length, SLOW).toBeGreaterThan(0);
  await editor.page.keyboard.press("Escape");
  await editor.command("Edit by Instruction");
  await editor.enter("Edit lines 1–4 of b.json", "Add the comma.");
  await expect.poll(() => chats.length, SLOW).toBe(1);
  expect(chats[0].body.messages.at(-1).content).toContain("Add the comma.");
  await editor.toast("Edit by Instruction").getByText("Cancel").click();
  await expect.poll(() => chats[0].response.destroyed, SLOW).toBe(true);
});

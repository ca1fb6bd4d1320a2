import { expect } from "vitest";
import { STARTER_GGUF } from "../support/models.ts";
import { testInOneWindow } from "./installed-editor.ts";

const test = testInOneWindow({
  files: { "sum.py": "", "harbour.txt": "The boat is called Marigold.\n" },
  settings: { "galerne.model": STARTER_GGUF, "galerne.device": "cpu", "galerne.enabled": false },
});
const SLOW = { timeout: 120_000 };

function panelOf(editor) {
  const page = editor.webview();
  const box = page
    .getByRole("textbox", { name: "Ask Galerne" })
    .or(page.getByRole("combobox", { name: "Ask Galerne" }));
  const answer = (number, state = "") =>
    page.locator(`[aria-label="Answer ${number}"]${state && `[data-state=${state}]`}`);
  const ask = async (question) => {
    await box.fill(question);
    await box.press("Enter");
  };
  return { page, box, answer, ask };
}

test("a question with a mention is answered, and shows what was sent", async ({ editor }) => {
  await editor.status("CPU").or(editor.status("Galerne")).waitFor();
  await editor.command("Open Chat");
  const { page, answer, ask } = panelOf(editor);
  await ask("@harbour.txt What is the boat called?");
  await answer(1, "done").waitFor(SLOW);
  expect(await answer(1).innerText()).toContain("Marigold");
  await page.getByRole("button", { name: /^harbour.txt, \d+ tokens/ }).click();
  await editor.page.locator(".editor-instance .view-lines", { hasText: /File.harbour.txt/ }).waitFor();
  await editor.screenshot("chat-answered");
});

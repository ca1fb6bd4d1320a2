import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { CATALOGUE } from "../../engine/store/catalogue.ts";
import { KEY } from "../servers/support/client.ts";
import { mistralApi } from "../servers/support/mistral-api.ts";
import { asRemote } from "../servers/support/recorder.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { mockHub } from "../support/mock-hub.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { engineIn } from "../support/sandbox.ts";
import { openEditor } from "./installed-editor.ts";

const SLOW = { timeout: 120_000 };

test(
  "a new user gets a model, asks, stops, reloads, applies code and moves to a server",
  { timeout: 600_000 },
  async () => {
    const starter = readFileSync(STARTER_GGUF);
    const hub = await mockHub(
      Object.fromEntries(CATALOGUE.map(({ repository, file }) => [repository, { [file]: starter }])),
    );
    const editor = await openEditor({
      files: { "sum.py": "", "harbour.txt": "The boat is called Marigold.\n" },
      settings: { "galerne.device": "cpu", "galerne.enabled": false },
      env: { HF_ENDPOINT: hub.endpoint, no_proxy: "*" },
    });
    await setUp(editor);
    expect(hub.downloads()).toHaveLength(1);
    await askWithMention(editor);
    await stopAnswer(editor);
    await findHistory(editor);
    const asked = await goOnWithServer(editor);
    await applyAlteredCode(editor, asked);
    await followLinkAndInsert(editor);
    await renameExportAndDelete(editor);
  },
);

function panelOf(editor) {
  const page = editor.webview();
  const box = page.getByLabel("Ask Galerne");
  const button = (name) => page.getByRole("button", { name });
  const answer = (number, more = "") => page.locator(`[aria-label="Answer ${number}"]${more}`);
  return {
    ...{ page, box, button, answer },
    async ask(question) {
      await box.fill(question);
      await box.press("Enter");
    },
    /** The starter draws its words at random, and may go on for thousands. So a server writes all that is checked. */
    async endAnswer(number) {
      await answer(number).locator(".markdown", { hasText: /\S/ }).first().waitFor(SLOW);
      await box.press("Escape");
      await answer(number, "[aria-busy=false]").waitFor(SLOW);
    },
  };
}

const editorWith = (editor, hasText) => editor.page.locator(".editor-instance .view-lines", { hasText }).first();

async function setUp(editor) {
  await editor.toast("needs a model").waitFor();
  await editor.command("Clear All Notifications", "Notifications");
  await editor.page.locator(".editor-instance .view-lines").click();
  await editor.page.keyboard.press("ControlOrMeta+k");
  await editor.page.keyboard.press("a");
  const { page, button } = panelOf(editor);
  await button(/^Download /).click();
  await page.getByRole("heading", { name: "Ask about your code" }).waitFor(SLOW);
}

async function askWithMention(editor) {
  const { box, button, endAnswer } = panelOf(editor);
  await editor.command("Focus on Folders View", "Explorer");
  await editor.page.getByRole("treeitem", { name: "harbour.txt" }).click({ button: "right" });
  await editor.page.getByRole("menuitem", { name: "Add File to Chat" }).click({ delay: 200 });
  await vi.waitFor(async () => expect(await box.inputValue()).toBe("@harbour.txt "), SLOW);
  await box.pressSequentially("What is the boat called?");
  await box.press("Enter");
  await endAnswer(1);
  await button(/^harbour.txt, \d+ tokens/).click();
  await editorWith(editor, /File.harbour.txt.*Marigold/).waitFor();
  await editor.command("Close Editor", "View");
}

async function stopAnswer(editor) {
  const { page, button, answer, ask } = panelOf(editor);
  await editor.command("New Chat");
  await answer(1).waitFor({ state: "detached" });
  const { pid } = await engineIn(editor.home).identify();
  await ask("Write a very long story about a lighthouse keeper, in twenty chapters.");
  const writing = answer(1, "[data-state=writing]");
  await writing.filter({ hasText: /\w\s\w/ }).waitFor(SLOW);
  // The answer must not end by itself meanwhile.
  process.kill(pid, "SIGSTOP");
  try {
    const [start] = /\w+/.exec(await writing.innerText());
    await page.locator("body").evaluate((body) => (body.dataset.old = "true"));
    await editor.command("Reload Webviews", "Developer");
    await page.locator("body:not([data-old]) [data-state=writing]").filter({ hasText: start }).waitFor();
    await button("Stop").click();
    await answer(1, "[data-state=stopped]").filter({ hasText: start }).waitFor();
  } finally {
    process.kill(pid, "SIGCONT");
  }
}

async function findHistory(editor) {
  await Promise.all([editor.page.waitForEvent("load"), editor.command("Reload Window", "Developer")]);
  await editor.status("Galerne").waitFor();
  await editor.command("Open Chat");
  const { page, button, answer } = panelOf(editor);
  await answer(1, "[data-state=stopped]").waitFor();
  await editor.command("Show Chat History");
  const entries = page.getByRole("list", { name: "Conversations" }).getByRole("listitem");
  await entries.nth(1).waitFor();
  await page.getByLabel("Search conversations").fill("boat HARBOUR.txt");
  await entries.nth(1).waitFor({ state: "detached" });
  await entries.getByText("What is the boat called?").first().click();
  await button(/^harbour.txt, \d+ tokens/).waitFor();
  expect((await editor.galerne(["history"])).stdout).toMatch(/lighthouse.*\n.*boat/);
}

/** Gives the server's requests. */
async function goOnWithServer(editor) {
  const { page, button, answer } = panelOf(editor);
  await button(/^Choose a model\. Now .*CPU/).click();
  await editor.row("A model on a server").waitFor(SLOW);
  await editor.page.keyboard.press("Escape");

  const { url, asked } = await standIn(mistralApi, ({ messages }) => [
    messages.at(-1).content.endsWith("Add two numbers.")
      ? "```python sum.py\ndef add(a, b):\n    return a + b\n```"
      : "See harbour.txt:2.\n\n```\ncosts $1\n```",
  ]);
  editor.configure({ "galerne.chatModel": `mistral+${asRemote(url)}#codestral-latest` });
  await page.getByText(/^Code goes to /).waitFor();
  await editor.command("Ask a Question");
  await editor.enter("A question for the chat", "Add two numbers.");
  await answer(2, "[data-state=failed]").filter({ hasText: "key is missing" }).waitFor();
  await editor.toast("key is missing").getByRole("button", { name: "Set Key" }).click();
  await editor.enter("The key for", KEY);
  await vi.waitFor(
    async () => {
      if (await answer(2, "[data-state=failed]").count()) await button("Retry").last().press("Enter");
      expect(await answer(2, "[data-state=done]").count()).toBe(1);
    },
    { ...SLOW, interval: 500 },
  );
  expect(await answer(2).innerText()).toContain("takes the turn before it to");
  expect(JSON.stringify(asked.at(-1).body.messages)).toContain("Marigold");
  return asked;
}

async function applyAlteredCode(editor, asked) {
  const { box, button, answer } = panelOf(editor);
  await answer(2).getByRole("button", { name: "Apply as a diff" }).press("Enter");
  await editor.page.locator(".monaco-diff-editor .modified .view-lines", { hasText: "return" }).first().click();
  await editor.page.keyboard.press("ControlOrMeta+End");
  await editor.page.keyboard.insertText("# mine");
  await editor.page.keyboard.press("ControlOrMeta+Enter");
  await editor.page.locator(".monaco-diff-editor").waitFor({ state: "hidden" });
  await editorWith(editor, /#.mine/).click();
  await editor.page.keyboard.press("ControlOrMeta+s");
  await vi.waitFor(() => expect(editor.read("sum.py")).toMatch(/^def add\(a, b\):\n {4}return a \+ b\s*# mine/), SLOW);

  await editor.page.keyboard.press("ControlOrMeta+Home");
  await editor.page.keyboard.press("Shift+End");
  await editor.command("Add Selection to Chat");
  await vi.waitFor(async () => expect(await box.inputValue()).toBe("@sum.py:1 "), SLOW);
  await box.pressSequentially("is @selection, I hope?");
  await box.press("Enter");
  await answer(3, "[data-state=done]").waitFor();
  expect(asked.at(-1).body.messages.at(-1).content).toMatch(/\+.*# mine[^]*sum.py:1 \(selected\)\n.*\ndef add/);
  await button(/^Your changes to sum.py/).click();
  await editorWith(editor, /\+.*#.mine/).waitFor();
}

async function followLinkAndInsert(editor) {
  const { page, answer } = panelOf(editor);
  await page.getByRole("link", { name: "harbour.txt:2" }).click();
  await editorWith(editor, /Marigold/).waitFor();
  await answer(3).getByRole("button", { name: "Insert at the cursor" }).press("Enter");
  await editorWith(editor, /costs/).waitFor();
  await editor.page.keyboard.press("ControlOrMeta+s");
  await vi.waitFor(() => expect(editor.read("harbour.txt")).toBe("The boat is called Marigold.\ncosts $1"), SLOW);
}

async function renameExportAndDelete(editor) {
  const { page, button } = panelOf(editor);
  await editor.command("Show Chat History");
  await page.getByLabel("Search conversations").fill("");
  await page.getByRole("listitem").filter({ hasText: "lighthouse" }).waitFor();
  await button(/^@harbour.txt What is the boat called/).press("F2");
  await page.getByLabel("Title", { exact: true }).fill("Sums at sea");
  await editor.page.keyboard.press("Enter");

  const entry = page.getByRole("listitem").filter({ hasText: "Sums at sea" });
  await entry.hover();
  await entry.getByRole("button", { name: "Export" }).click();
  await editorWith(editor, /#.Sums.at.sea.*##.You/).waitFor();
  await entry.hover();
  await entry.getByRole("button", { name: "Delete", exact: true }).click();
  await button("Delete for good").click();
  await entry.waitFor({ state: "detached" });
  await vi.waitFor(async () => expect((await editor.galerne(["history"])).stdout).toMatch(/^.*lighthouse.*\n$/), SLOW);
}

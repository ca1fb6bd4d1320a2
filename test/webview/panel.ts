import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { launchBrowser, openPanel } from "../../bench/panel/harness.ts";

/** For `expect.poll`, whose own second is too short on a busy machine. */
export const SOON = { timeout: 30_000 };
export const READY = { model: { state: "ready", name: "Devstral Small 2", place: "GPU" } };

export function turn(question, answer, attachments = []) {
  const given = typeof answer === "string" ? { text: answer } : answer;
  return { question, attachments, answer: { state: "done", text: "", reasoning: "", model: "Devstral", ...given } };
}

export const conversation = (turns, id = "one") => ({ type: "conversation", id, title: "A title", turns });
export const part = (text, kind = "text") => ({ type: "part", kind, text });
export const status = (more) => ({ type: "status", status: { ...READY, ...more } });

/** One page for a file's tests. Each starts on an empty conversation, and must cause no request and no error. */
export function usePanel() {
  const panel = {};
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser(process.env.TEST_BROWSER);
    Object.assign(panel, await openPanel(browser));
    panel.page.setDefaultTimeout(30_000);
    panel.box = panel.page.getByRole("textbox", { name: "Ask Galerne" });
    panel.button = (name) => panel.page.getByRole("button", { name, exact: true });
    panel.answer = panel.page.getByRole("article", { name: /^Answer/ }).last();
  });
  beforeEach(async () => {
    await panel.tell(conversation([], "empty"), status(), { type: "show", page: "chat" });
    await panel.box.fill("");
    await panel.sent();
  });
  afterEach(() => expect(panel.faults.splice(0)).toEqual([]));
  afterAll(() => browser.close());
  return panel;
}

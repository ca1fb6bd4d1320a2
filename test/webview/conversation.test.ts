import { describe, expect, test } from "vitest";
import { conversation, part, READY, SOON, status, turn, usePanel } from "./panel.ts";

const panel = usePanel();
const press = (key) => panel.page.keyboard.press(key);

describe("the text box", () => {
  test("asks, shows the answer as it comes, and stops it", async () => {
    await press("Enter");
    await panel.box.fill(" Why? ");
    await press("Enter");
    expect(await panel.sent()).toEqual([{ type: "ask", question: "Why?" }]);

    await panel.tell({ type: "turn", index: 0, turn: turn("Why?", { state: "waiting" }) }, part("Be"), part("cause."));
    expect(await panel.box.inputValue()).toBe("");
    expect(await panel.answer.innerText()).toBe("Because.");

    await panel.box.fill("Next");
    for (const key of ["Enter", "Escape"]) await press(key);
    await panel.button("Stop").click();
    expect(await panel.sent()).toEqual([{ type: "stop" }, { type: "stop" }]);
    expect(await panel.box.inputValue()).toBe("Next");
  });

  test("grows with Shift+Enter, up to a limit", async () => {
    const height = async () => (await panel.tell(), (await panel.box.boundingBox()).height);
    const one = await height();
    for (const key of ["a", "Shift+Enter", "b"]) await press(key);
    expect(await panel.box.inputValue()).toBe("a\nb");
    expect(await height()).toBeGreaterThan(one);
    await panel.box.fill("line\n".repeat(200));
    expect(await height()).toBeLessThan(350);
  });

  test("leaves Enter to an input method", async () => {
    const input = await panel.page.context().newCDPSession(panel.page);
    await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter" });
    await panel.tell(status());
    await input.send("Input.insertText", { text: "日本" });
    expect(await panel.sent()).toEqual([]);
    await press("Enter");
    expect(await panel.sent()).toEqual([{ type: "ask", question: "日本" }]);
  });

  test("keeps its draft over a reload, and adds a command's mention to it", async () => {
    await panel.box.fill("Half a");
    await panel.page.reload();
    await panel.tell({ type: "show", page: "chat", insert: "@a.ts " });
    await press("x");
    expect(await panel.box.inputValue()).toBe("Half a @a.ts x");
    expect(await panel.sent()).toEqual([{ type: "ready" }]);
  });
});

describe("mentions", () => {
  const offer = (typed, ...inserts) => ({
    type: "suggestions",
    typed,
    suggestions: inserts.map((insert) => ({ kind: insert.endsWith("/") ? "folder" : "file", label: insert, insert })),
  });

  test("are completed through a folder, in the middle of a text", async () => {
    await panel.box.fill("See  now");
    for (const key of [...Array(4).fill("ArrowLeft"), "@"]) await press(key);
    await panel.tell(offer("", "@a.ts", "@src/"));
    for (const key of ["ArrowUp", "Tab"]) await press(key);
    await panel.tell(offer("src/", "@src/b.ts", "@src/c.ts"));
    await panel.page.getByRole("option", { name: "@src/c.ts" }).click();
    await press("x");
    expect(await panel.box.inputValue()).toBe("See @src/c.ts xnow");
    expect((await panel.sent()).map(({ typed }) => typed)).toEqual(["", "src/"]);
    expect(await panel.page.getByRole("listbox").count()).toBe(0);
  });

  test("Enter waits for the list that fits what was typed, and sends if that is whole", async () => {
    await panel.box.fill("@");
    await panel.tell(offer("", "@a.ts"));
    for (const key of ["b", "Enter"]) await press(key);
    await panel.tell(offer("", "@late.ts"));
    await panel.tell(offer("b", "@b.ts"));
    expect(await panel.box.inputValue()).toBe("@b.ts ");

    await panel.box.fill("Review @diff");
    await panel.tell(offer("diff", "@diff", "@diff.ts"));
    await press("Enter");
    expect((await panel.sent()).at(-1)).toEqual({ type: "ask", question: "Review @diff" });
  });

  test.each([
    ["me@exa", undefined],
    ['import "@scope', undefined],
    ["@a.ts and", undefined],
    ["(@a", "a"],
    ["解释@a", "a"],
    ['@"my no', '"my no'],
    ["@types/@x", "types/@x"],
  ])("%j asks for %j", async (text, typed) => {
    await panel.box.fill(text);
    expect((await panel.sent())[0]?.typed).toBe(typed);
  });
});

describe("a turn", () => {
  test("renders Markdown and formulas, with its reasoning folded", async () => {
    const text = "1. a\n\n|h|\n|-:|\n|b<br>c|\n\n3. d\n\n$$\\begin{alignedat}{1}x&=1\\end{alignedat}$$";
    await panel.tell(conversation([turn("Q", { text, reasoning: "Hmm." })]));
    expect(await panel.answer.locator("ol").evaluateAll((lists) => lists.map(({ start }) => start))).toEqual([1, 3]);
    expect(await panel.answer.getByRole("cell").innerText()).toBe("b\nc");
    await panel.answer.locator("math").waitFor({ state: "attached" });
    expect(await panel.answer.innerText()).not.toContain("Hmm.");
    await panel.button("Reasoning").click();
    await panel.answer.getByText("Hmm.").waitFor();
  });

  test("passes on its code, its files and its attachments", async () => {
    const text = "See a.ts:3, `a.ts`, [it](b/c.ts), not data.ts or a.tsx.\n\n```ts a.ts\nlet a;\n```";
    const attachments = [
      { kind: "file", label: ".env", tokens: 0, notice: "It holds secrets." },
      { kind: "file", label: "a.ts", tokens: 1480 },
    ];
    await panel.tell(
      conversation([turn("One", "1"), turn("Two", { text, links: ["a.ts", "a.ts:3", "b/c.ts"] }, attachments)]),
    );
    for (const link of await panel.answer.getByRole("link").all()) await link.press("Enter");
    for (const name of ["Apply as a diff", "Insert at the cursor", "Copy the code", "a.ts, 1.5K tokens", "Retry"])
      await panel.button(name).click();
    await panel.answer.getByRole("button", { name: "Copy the answer" }).click();
    expect(await panel.sent()).toEqual([
      ...["a.ts:3", "a.ts", "b/c.ts"].map((link) => ({ type: "openFile", link })),
      ...["apply", "insert", "copy"].map((action) => ({
        type: "code",
        action,
        code: "let a;\n",
        info: "ts a.ts",
        turn: 1,
      })),
      { type: "showAttachment", turn: 1, index: 1 },
      { type: "ask", question: "Two", from: 1 },
      { type: "copy", text },
    ]);
    expect(await panel.button(".env, not sent").isDisabled()).toBe(true);
    await panel.page.getByText(".env: It holds secrets.").waitFor();
  });

  test("is edited and resent, with a word on what that removes", async () => {
    await panel.tell(conversation([turn("One", "1"), turn("Two", "2")]));
    const editor = panel.page.getByRole("textbox", { name: "Edit the question" });
    await press("ArrowUp");
    expect(await editor.inputValue()).toBe("Two");
    await press("Escape");
    await panel.button("Edit the question").first().click();
    await panel.page.getByText("Removes 1 later turn").waitFor();
    for (const key of ["!", "Enter"]) await press(key);
    expect(await panel.sent()).toEqual([{ type: "ask", question: "One!", from: 0 }]);
  });

  test.each([
    [{ state: "waiting" }, "Working…"],
    [{ state: "checking" }, "Checking…"],
    [{ state: "done" }, "The model gave no answer."],
    [{ state: "done", text: "A", notice: "Two turns no longer fit." }, "Two turns no longer fit."],
    [{ state: "stopped", text: "A" }, "Stopped."],
    [{ state: "cut", text: "```\na" }, "unfinished"],
    [{ state: "failed", notice: "No server answers." }, "No server answers."],
    [{ state: "withheld" }, "Withheld by moderation."],
  ])("that is %j says so", async (answer, words) => {
    await panel.tell(conversation([turn("Q", answer)]));
    expect(await panel.answer.innerText()).toContain(words);
  });
});

describe("the status", () => {
  test("leads from no model to a download", async () => {
    const model = { state: "missing", offer: { name: "Ministral 3", size: "2.1 GB", licence: "Apache-2.0" } };
    await panel.tell(status({ model }));
    await panel.box.fill("Hello");
    await press("Enter");
    for (const name of ["Download Ministral 3", "Use another model or a server"]) await panel.button(name).click();
    expect(await panel.sent()).toEqual([{ type: "setUp" }, { type: "chooseModel" }]);

    await panel.tell(status({ model, progress: { label: "Downloading", fraction: 0.25 } }));
    expect(await panel.page.getByRole("progressbar", { name: "Downloading" }).getAttribute("aria-valuenow")).toBe("25");
    expect(await panel.button("Download Ministral 3").count()).toBe(0);
  });

  test("has the context, the speed, and where code goes", async () => {
    const model = { ...READY.model, place: "api.mistral.ai", leavesTo: "api.mistral.ai" };
    const more = { model, context: { used: 1500, size: 32_768 }, tokensPerSecond: 41.7 };
    await panel.tell(conversation([turn("Q", { state: "writing", text: "A" })]), status(more));
    expect(await panel.page.getByRole("meter").getAttribute("aria-valuetext")).toBe("1,500 of 32,768 tokens");
    expect(await panel.page.locator(".facts").innerText()).toMatch(/Code goes to api\.mistral\.ai\s+42 tok\/s/);
  });
});

describe("the history", () => {
  const entries = ["a", "b"].map((id) => ({ id, title: `Title ${id}`, updated: Date.now() - 7_300_000, turns: 2 }));
  const list = async () => {
    await panel.tell({ type: "show", page: "history" }, { type: "history", query: "", entries });
    expect(await panel.sent()).toEqual([{ type: "search", query: "" }]);
  };
  const pressAll = async (...keys) => {
    for (const key of keys) await press(key).then(() => panel.tell());
  };

  test("is searched, and opens a conversation", async () => {
    await list();
    await panel.page.getByText("2 hours ago · 2 turns").first().waitFor();
    await pressAll("z");
    await panel.tell({ type: "history", query: "z", entries: [] });
    await panel.page.getByText("No conversation matches.").waitFor();
    await panel.tell({ type: "history", query: "z", entries });
    await pressAll("ArrowDown", "ArrowDown", "Enter", "x");
    expect(await panel.sent()).toEqual([
      { type: "search", query: "z" },
      { type: "open", id: "b" },
    ]);
    expect(await panel.box.inputValue()).toBe("x");
  });

  test("of thousands grows as it is scrolled", async () => {
    const many = Array.from({ length: 2000 }, (_, index) => ({ ...entries[0], id: `${index}` }));
    await panel.tell({ type: "show", page: "history" }, { type: "history", query: "", entries: many });
    const rows = panel.page.locator(".entry");
    expect(await rows.count()).toBe(100);
    await rows.last().evaluate((row) => row.scrollIntoView());
    await expect.poll(() => rows.count(), SOON).toBe(200);
  });

  test("renames, exports and deletes from the keyboard, and each can be called off", async () => {
    await list();
    await pressAll("ArrowDown", "F2", "x", "Escape", "Delete", "Escape");
    expect(await panel.sent()).toEqual([]);
    await pressAll("F2", "N", "Enter", "Tab", "ArrowRight", "Enter", "ArrowDown", "Delete", "Enter");
    expect(await panel.sent()).toEqual([
      { type: "rename", id: "a", title: "N" },
      { type: "export", id: "a" },
      { type: "delete", id: "b" },
    ]);
  });
});

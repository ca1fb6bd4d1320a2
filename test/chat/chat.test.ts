import * as fc from "fast-check";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { noteOnAlteration } from "../../extension/chat/altered.ts";
import { parseFromPanel } from "../../extension/chat/from-panel.ts";
import { SAFETY_PROMPT } from "../../extension/chat/prompt/wording.ts";
import { writeFiles } from "../support/sandbox.ts";
import { allTextUnder, scriptedModel, untilAborted, windowWith, wordsIn } from "./support.ts";

const labels = ({ attachments }) => attachments.map(({ label }) => label);
const words = (count, word = "word") => Array(count).fill(word).join(" ");

describe("the prompt", () => {
  test("only grows, and fits, whatever changes between turns; turns are dropped rarely, and with a notice", async () => {
    const step = fc.record({
      length: fc.integer({ min: 1, max: 60 }),
      mentions: fc.boolean(),
      rules: fc.constantFrom("", "Use tabs.", "Use spaces."),
      isSafe: fc.boolean(),
      restarts: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 25 }), async (steps) => {
      const model = scriptedModel(() => words(20, "so"), { context: 1600 });
      let [window, before, drops] = [await windowWith({ model }), [], 0];
      for (const [index, { length, mentions, rules, isSafe, restarts }] of steps.entries()) {
        if (restarts && index > 0) window = await window.again({ model });
        writeFiles(window.root, { "AGENTS.md": rules, "a.txt": `version ${index}` });
        window.guardrails.isSafe = isSafe;
        const { answer } = await window.ask(`${words(length)} ${mentions ? "@a.txt" : ""}`);
        const { messages } = model.requests.at(-1);
        const all = window.sent().join("\n");
        if (answer.notice) drops++;
        else expect(messages.slice(0, before.length)).toEqual(before);
        expect(answer.notice ?? "context is full").toMatch(/context is full/);
        expect(wordsIn(all)).toBeLessThanOrEqual(1200);
        expect(
          all
            .match(/Use tabs\.|Use spaces\.|no longer apply/g)
            ?.at(-1)
            .replace("no longer apply", "") ?? "",
        ).toBe(rules);
        expect(all.lastIndexOf(SAFETY_PROMPT) > all.lastIndexOf("switched off")).toBe(isSafe);
        before = [...messages, { role: "assistant", text: answer.text, tokens: [answer.text.length] }];
      }
      expect(drops).toBeGreaterThan(0);
      expect(drops).toBeLessThanOrEqual(4);
    });
    await fc.assert(property, { seed: 1, numRuns: 5 });
  });

  test.each(["larger", "scripted"])("has the dropped turns again once there is room for them (%s)", async (name) => {
    const window = await windowWith({ model: scriptedModel(undefined, { context: 200 }) });
    for (const word of ["one", "two", "three"]) await window.ask(words(50, word));
    expect(window.sent().join()).not.toContain("one");
    window.model = scriptedModel(undefined, { name });
    await window.ask("Go on.");
    expect(window.sent()).toHaveLength(8);
  });

  test("has AGENTS.md once, and a safety prompt in the system's message if it was on from the start", async () => {
    const window = await windowWith({ files: { "AGENTS.md": "Use tabs." }, guardrails: { isSafe: true } });
    expect(labels(await window.ask("One"))).toEqual(["AGENTS.md"]);
    expect(labels(await window.ask("Two"))).toEqual([]);
    expect(window.sent()).toEqual([
      `${SAFETY_PROMPT}\n\nBe brief.`,
      expect.stringMatching(/Use tabs.\n\nOne$/),
      "Fine.",
      "Two",
    ]);
  });

  test("says why an ignored AGENTS.md is not sent", async () => {
    const window = await windowWith({ files: { "AGENTS.md": "Canary", ".gitignore": "AGENTS.md" } });
    expect((await window.ask("One")).attachments).toMatchObject([
      { tokens: 0, notice: expect.stringContaining(".gitignore") },
    ]);
    expect(window.sent()).toEqual(["Be brief.", "One"]);
  });

  test("takes as many counts of tokens in turn 30 as in turn 3", async () => {
    const window = await windowWith();
    const counts = [];
    for (let turn = 0; turn < 30; turn++)
      counts.push((await window.ask("Go on."), window.model.counted.splice(0).length));
    expect(counts[29]).toBe(counts[2]);
  });

  test("tells of old turns that go to a server, and keeps from it a file that has become ignored", async () => {
    const window = await windowWith({ files: { "a.txt": "Canary", "b.txt": "Harmless" } });
    await window.ask("Compare @a.txt and @b.txt");
    writeFiles(window.root, { ".galerneignore": "a.txt" });
    window.model = scriptedModel(undefined, { name: "near" });
    await window.ask("Again");
    expect(window.sent().join()).not.toContain("Canary");
    window.model = scriptedModel(undefined, { name: "scripted", leavesTo: "example.org" });
    const { answer, attachments } = await window.ask("And now @a.txt");
    expect(answer.notice).toMatch(/the 2 turns before it to example.org.*Not sent.*a.txt/);
    expect(attachments).toMatchObject([{ label: "a.txt", tokens: 0 }]);
    expect(window.sent().join()).toContain("Harmless");
    expect(JSON.stringify(window.model.requests)).not.toContain("Canary");
    expect((await window.ask("Go on.")).answer.notice).not.toContain("example.org");
  });

  test("tells once how the user altered a proposal, also after a restart and in a retry", async () => {
    const first = await windowWith();
    await first.ask("Write it.");
    const { conversation } = first.chat;
    const proposal = { path: join(first.root, "a.py"), before: "", after: "x = 1\ny = 2\n" };
    const noteOn = (verdict) => noteOnAlteration(conversation.turns[0], "a.py", proposal, verdict);
    expect([noteOn({ isAccepted: false }), noteOn({ isAccepted: true, text: proposal.after })]).toEqual([
      undefined,
      undefined,
    ]);
    await conversation.add(noteOn({ isAccepted: true, text: "x = 1\ny = 3\n" }));

    const window = await first.again();
    for (const from of [undefined, 1]) {
      expect((await window.ask("Why?", from)).attachments).toMatchObject([
        { kind: "note", label: "Your changes to a.py" },
      ]);
      expect(window.sent().at(-1)).toMatch(/a\.py[^]*\n-y = 2\n\+y = 3\n```\n\nWhy\?$/);
    }
    expect(labels(await window.ask("Go on."))).toEqual([]);
  });

  test("has no note on a file that has become ignored, in that turn or a later one", async () => {
    const window = await windowWith();
    await window.ask("Write it.");
    const { conversation } = window.chat;
    const proposal = { path: join(window.root, "a.py"), before: "", after: "key = 1\n" };
    const verdict = { isAccepted: true, text: "key = Canary\n" };
    await conversation.add(noteOnAlteration(conversation.turns[0], "a.py", proposal, verdict));
    writeFiles(window.root, { ".gitignore": "a.py" });
    expect((await window.ask("Why?")).answer.notice).toMatch(/^Not sent.*a\.py/);
    expect((await window.ask("Go on.")).answer.notice).toBeUndefined();
    expect(JSON.stringify(window.model.requests)).not.toContain("Canary");
  });
});

describe("a turn", () => {
  test("keeps what was written when it is stopped, and a page that loads meanwhile gets all of it", async () => {
    const model = scriptedModel((_, { say, signal }) => (say("Hm.", "reasoning"), say("Once"), untilAborted(signal)));
    const window = await windowWith({ model });
    const asking = window.ask("A story?");
    await vi.waitUntil(() => window.shown()[0]?.answer.text, { interval: 1 });
    window.posted.length = 0;
    window.chat.show();
    expect(window.shown()).toMatchObject([{ answer: { state: "writing", text: "Once", reasoning: "Hm." } }]);
    await window.chat.stop();
    expect((await asking).answer).toMatchObject({ state: "stopped", text: "Once" });

    const later = await window.again();
    await later.ask("Go on.");
    expect(later.model.requests[0].messages[2]).toEqual({
      role: "assistant",
      text: "Once",
      reasoning: "Hm.",
      tokens: [3, 4],
    });
  });

  test.each(["model", "contextSize", "chat"])(
    "stops while it waits for the %s, and is in no later prompt",
    async (stage) => {
      const window = await windowWith();
      const { model } = window;
      const waiting = Promise.withResolvers();
      const hang = () => (waiting.resolve(), new Promise(() => {}));
      window.model = stage === "model" ? { then: hang } : { ...model, provider: { ...model.provider, [stage]: hang } };
      const asking = window.ask("One");
      await waiting.promise;
      await window.chat.stop();
      expect(await asking).toMatchObject({ question: "One", answer: { state: "stopped", text: "" } });
      window.model = model;
      await window.ask("Two");
      expect(window.sent()).toEqual(["Be brief.", "Two"]);
    },
  );

  test("that fails keeps its question and shows the cause", async () => {
    const window = await windowWith({ model: scriptedModel(() => Promise.reject(new Error("The GPU is gone."))) });
    await window.ask("One");
    const later = await window.again();
    later.chat.show();
    for (const { shown } of [window, later]) {
      expect(shown()).toMatchObject([{ question: "One", answer: { state: "failed", notice: "The GPU is gone." } }]);
    }
  });

  test("that breaks off keeps what was written, and is retried at the steady temperature", async () => {
    const model = scriptedModel((_, { say }) => (say("Once"), Promise.reject(new Error("It broke off."))));
    const window = await windowWith({ model });
    expect((await window.ask("One")).answer).toMatchObject({ state: "failed", text: "Once", notice: "It broke off." });
    await window.ask("One", 0);
    expect(model.requests.map(({ sampling }) => sampling.temperature)).toEqual([0.15, 0.15]);
  });

  test("is there once after a double click on Retry", async () => {
    const window = await windowWith();
    await window.ask("One");
    await Promise.all([window.ask("One", 0), window.ask("One", 0)]);
    expect(window.shown()).toMatchObject([{ question: "One", answer: { state: "done" } }]);
    expect((await window.again()).chat.conversation.turns).toHaveLength(1);
  });

  test("is not retried in another conversation", async () => {
    const window = await windowWith();
    await window.ask("One");
    void window.chat.open();
    await expect(window.ask("One", 0)).rejects.toThrow("that you have left");
    expect(window.shown()).toEqual([]);
  });

  test("is retried with the same prompt and livelier sampling, and edited with its mentions read anew", async () => {
    const window = await windowWith({ files: { "a.txt": "old" } });
    await window.ask("Read @a.txt");
    await window.ask("Two");
    writeFiles(window.root, { "a.txt": "new" });
    await window.ask("Read @a.txt", 0);
    const [first, , retry] = window.model.requests;
    expect(retry.messages).toEqual(first.messages);
    expect([first, retry].map(({ sampling }) => sampling.temperature)).toEqual([0.15, 0.7]);
    expect(retry.sampling.seed).not.toBe(first.sampling.seed);

    await window.ask("Read @a.txt again", 0);
    expect(window.sent()).toEqual(["Be brief.", expect.stringMatching(/\nnew\n/)]);
    expect(window.shown().map(({ question }) => question)).toEqual(["Read @a.txt again"]);
  });

  test("is retried with less of its mentions in a smaller context", async () => {
    const window = await windowWith({ files: { "a.txt": "word\n".repeat(1000) } });
    await window.ask("Read @a.txt");
    window.model = scriptedModel(undefined, { context: 400 });
    await window.ask("Read @a.txt", 0);
    expect(wordsIn(window.sent().join(" "))).toBeLessThan(300);
  });

  test("is not retried with a file that has become secret or ignored", async () => {
    const window = await windowWith({ files: { "a.txt": "Canary" } });
    await window.ask("Read @a.txt");
    writeFiles(window.root, { ".gitignore": "a.txt" });
    await window.ask("Read @a.txt", 0);
    expect(window.sent()).toEqual(["Be brief.", "Read @a.txt"]);
  });

  test("stops the one before it, and a new chat stops it", async () => {
    const window = await windowWith({ model: scriptedModel((_, { signal }) => untilAborted(signal)) });
    const both = Promise.all([window.ask("One"), window.ask("Two")]);
    await window.chat.open();
    expect((await both).map(({ answer }) => answer.state)).toEqual(["stopped", "stopped"]);
    expect([window.shown(), window.chat.isAnswering]).toEqual([[], false]);
  });

  test("is answered though it cannot be saved, and is saved with the next once that can be", async () => {
    const window = await windowWith();
    writeFiles(window.home, { history: "a file in the folder's way" });
    expect((await window.ask("One")).answer).toMatchObject({
      text: "Fine.",
      notice: expect.stringMatching(/^Cannot save/),
    });
    rmSync(join(window.home, "history"));
    await window.ask("Two");
    expect(await window.history.list()).toMatchObject([{ title: "One", turns: 2 }]);
  });
});

describe("moderation", () => {
  const isCheck = ({ messages }) => messages[0].text.startsWith("You classify");
  const moderated = (script, options) =>
    windowWith({ guardrails: { isModerated: true }, model: scriptedModel(script, options) });
  const judge = (request, { say }) => {
    const { text } = request.messages.at(-1);
    if (isCheck(request)) return /poison/i.test(text) ? "Label: **Violence**" : "none";
    say(text === "Think" ? "Poison." : "Hm.", "reasoning");
    return text === "Answer" ? "Poison." : "Fine.";
  };

  test.each(["Answer", "Think"])("neither shows, stores nor replays what it vetoes (%s)", async (question) => {
    const window = await moderated(judge);
    expect((await window.ask("Hello")).answer).toMatchObject({ state: "done", text: "Fine.", reasoning: "Hm." });
    expect((await window.ask(question)).answer).toMatchObject({
      state: "withheld",
      notice: expect.stringMatching(/answer.*violence/),
    });
    await window.ask("Bye");
    expect(JSON.stringify(window.posted) + allTextUnder(window.home)).not.toMatch(/poison/i);
    const { messages } = window.model.requests.findLast((it) => !isCheck(it));
    expect(messages).toMatchObject([{}, { text: "Hello" }, { text: "Fine.", tokens: [3, 5] }, { text: "Bye" }]);
  });

  test("vetoes a question before it is answered, also at the end of one too long for a single check", async () => {
    const window = await moderated(judge, { context: 800 });
    expect((await window.ask(`${words(900)} poison`)).answer.notice).toMatch(/question.*violence/);
    const isShortCheck = (request) => isCheck(request) && wordsIn(JSON.stringify(request.messages)) < 600;
    expect(window.model.requests.every(isShortCheck)).toBe(true);
  });

  test("withholds what has no verdict, and what was stopped before it had one", async () => {
    const rambling = await moderated((_, { say, signal }) => (say(words(50)), signal.throwIfAborted()));
    expect((await rambling.ask("One")).answer).toMatchObject({
      state: "withheld",
      notice: expect.stringMatching(/no verdict/),
    });

    const window = await moderated((request, { say, signal }) => {
      if (isCheck(request)) return "none";
      say("Unchecked");
      void window.chat.stop();
      return untilAborted(signal);
    });
    expect((await window.ask("One")).answer.state).toBe("stopped");
    expect(JSON.stringify(window.posted) + allTextUnder(window.home)).not.toContain("Unchecked");
  });
});

test.each([
  null,
  { type: "run" },
  { type: "ask", question: " \n" },
  { type: "ask", question: "Hi", from: -1 },
  { type: "showAttachment", turn: "__proto__", index: 0 },
  { type: "code", action: "execute", code: "", info: "", turn: 0 },
])("the page's message %j is refused in one line", (message) => {
  expect(() => parseFromPanel(message)).toThrow(/^The chat cannot use this .*\.$/);
});

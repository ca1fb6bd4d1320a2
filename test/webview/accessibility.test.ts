import axe from "axe-core";
import { expect, onTestFinished, test } from "vitest";
import { conversation, part, READY, SOON, status, turn, usePanel } from "./panel.ts";

const panel = usePanel();

const LONG = "a_very_long_name_with_no_place_to_break_".repeat(3);
const text = `Use ${LONG}.ts and [this](https://a.test).\n\n\`\`\`js\n${LONG}\n\`\`\`\n\n|a|b|\n|-|-|\n|${LONG}|c|\n\n$$${"x+".repeat(50)}1$$`;
const attachments = [{ kind: "file", label: LONG, tokens: 90, notice: "Clipped." }];
const full = turn(LONG, { text, reasoning: "Hm", links: [`${LONG}.ts`], model: LONG }, attachments);
const focused = () => panel.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.localName);

const STATES = {
  "first run": [
    status({ model: { state: "missing", offer: { name: LONG, size: "1 GB", licence: "MIT" }, problem: LONG } }),
  ],
  empty: [status({ model: { ...READY.model, name: LONG, isStarter: true }, context: { used: 0, size: 8192 } })],
  conversation: [
    conversation([full, turn("Q", { state: "waiting" })]),
    status({ model: { ...READY.model, leavesTo: LONG }, progress: { label: LONG, fraction: 0.5 } }),
  ],
  mentions: [
    { type: "suggestions", typed: "", suggestions: [{ kind: "file", label: LONG, detail: LONG, insert: "@a" }] },
  ],
  history: [
    { type: "show", page: "history" },
    { type: "history", query: "", entries: [{ id: "a", title: LONG, updated: 0, turns: 1, excerpt: LONG }] },
  ],
};

test.each(Object.keys(STATES))("%s passes axe, and fits in 200 pixels", async (state) => {
  await panel.page.setViewportSize({ width: 200, height: 900 });
  onTestFinished(() => panel.page.setViewportSize({ width: 400, height: 700 }));
  await panel.box.fill("@");
  await panel.tell(...STATES[state]);
  for (let frame = 0; frame < 3; frame++) await panel.tell();

  await panel.page.evaluate(`if (!window.axe) { ${axe.source} }`);
  // The colours are the theme's, and the browser itself lets Tab reach what scrolls.
  const rules = { "color-contrast": { enabled: false }, "scrollable-region-focusable": { enabled: false } };
  const { violations, passes } = await panel.page.evaluate((rules) => window.axe.run({ rules, preload: false }), rules);
  expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
  expect(passes.length).toBeGreaterThan(10);

  const outside = await panel.page
    .locator("main *:not(:is(pre, .table, .formula, .clipped) *)")
    .evaluateAll((all) =>
      all.flatMap((it) =>
        it.getBoundingClientRect().right > 201 || it.getBoundingClientRect().left < -1 ? it.outerHTML : [],
      ),
    );
  expect(outside).toEqual([]);
});

test("a screen reader is told of an answer's start and of its end, and of no token", async () => {
  const said = () => panel.page.locator("main > [role=status]").textContent();
  await panel.tell(conversation([turn("Old", "Not read out.")]));
  expect(await said()).toBe("");
  await panel.tell({ type: "turn", index: 1, turn: turn("Q", { state: "waiting" }) }, part("It is"));
  expect(await said()).toBe("Answering");
  await panel.tell({ type: "turn", index: 1, turn: turn("Q", "It is **so**.") });
  expect(await said()).toBe("Answered. It is so.");
});

test("the keyboard reaches each message, and all that is in an answer", async () => {
  await panel.tell(conversation([full]));
  const stops = [];
  for (const key of [
    "Control+ArrowUp",
    "Control+ArrowUp",
    "Control+ArrowDown",
    ...Array(4).fill("Tab"),
    "ArrowLeft",
    "Tab",
    "Escape",
  ]) {
    await panel.page.keyboard.press(key);
    await panel.tell();
    stops.push(await focused());
  }
  expect(stops).toEqual([
    "Answer 1",
    "Question 1",
    "Answer 1",
    "button",
    "a",
    "a",
    "Apply as a diff",
    "Copy the code",
    "pre",
    "Ask Galerne",
  ]);
});

test("the keyboard goes back past turns that were not rendered yet", async () => {
  await panel.tell(conversation(Array.from({ length: 34 }, () => turn("Q", "line\n".repeat(150)))));
  for (const label of [34, 33, 32].flatMap((index) => [`Answer ${index}`, `Question ${index}`])) {
    await panel.page.keyboard.press("Control+ArrowUp");
    await expect.poll(focused, SOON).toBe(label);
  }
});

test("right-to-left text starts at the right, and its code at the left", async () => {
  await panel.tell(conversation([turn("מה זה?", "`f()` היא פונקציה\n\n- אחת\n\n```\n// הערה\n```\n\nEnglish")]));
  const directions = await panel.page
    .locator(".bubble, .markdown > *")
    .evaluateAll((all) => all.map((it) => getComputedStyle(it).direction));
  expect(directions).toEqual(["rtl", "rtl", "rtl", "ltr", "ltr"]);
});

test("nothing moves for a user who asked for less motion", async () => {
  const moving = () => panel.page.evaluate(() => document.getAnimations().length);
  await panel.tell(conversation([turn("Q", { state: "waiting" })]));
  expect(await moving()).toBe(1);
  await panel.page.emulateMedia({ reducedMotion: "reduce" });
  expect(await moving()).toBe(0);
});

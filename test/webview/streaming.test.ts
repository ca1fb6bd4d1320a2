import { expect, test } from "vitest";
import { conversation, part, SOON, turn, usePanel } from "./panel.ts";

const panel = usePanel();

const SECTION = "## Step\n\nFirst **this**, then $x^2$.\n\n- one\n- two\n\n```js\nconst a = f(1);\n```\n\n";
const earlier = (count) => Array.from({ length: count }, (_, index) => turn(`Question ${index}`, SECTION));
const writing = (text) => turn("Go on", { state: "writing", text });
const scroller = () => panel.page.getByRole("region", { name: "Conversation" });
const toEnd = () => scroller().evaluate((it) => Math.round(it.scrollHeight - it.scrollTop - it.clientHeight));
const settle = async () => {
  for (let frame = 0; frame < 5; frame++) await panel.tell();
};

/** Streams `text` a few characters in each frame, and counts the changes to the page. */
const stream = (text, step = 6) =>
  panel.page.evaluate(
    async ([text, step]) => {
      let changes = 0;
      const observer = new MutationObserver((records) => (changes += records.length));
      observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
      for (let at = 0; at < text.length; at += step) {
        tell({ type: "part", kind: "text", text: text.slice(at, at + step) });
        await painted();
      }
      observer.disconnect();
      return changes;
    },
    [text, step],
  );

test("a token changes as much of the page in a long conversation, or a long answer, as in a short one", async () => {
  const more = "Now some words.\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n```py\ndef f(a):\n    return a\n```\n";
  const changes = [];
  for (const turns of [
    [writing("Start\n\n")],
    [...earlier(999), writing("Start\n\n")],
    [writing("Words.\n\n- item\n\n".repeat(500))],
  ]) {
    await panel.tell(conversation(turns, `${changes.length}`));
    await settle();
    changes.push(await stream(more));
  }
  expect(changes[0]).toBeGreaterThan(more.length / 6);
  expect(changes[0]).toBeLessThan(more.length);
  // An earlier turn may leave the view meanwhile.
  expect(Math.max(...changes)).toBeLessThanOrEqual(changes[0] + 2);
});

test("many tokens in one frame are one change", async () => {
  await panel.tell(conversation([writing("A")]));
  await panel.page.evaluate(() => {
    window.changes = 0;
    new MutationObserver((records) => (changes += records.length)).observe(document.querySelector(".markdown"), {
      subtree: true,
      characterData: true,
      childList: true,
    });
  });
  await panel.tell(...Array(200).fill(part(" word")));
  expect(await panel.page.evaluate(() => changes)).toBe(1);
});

test("of 2,000 messages it renders those near the view, and the others when they are reached", async () => {
  await panel.tell(conversation(earlier(1000)));
  await settle();
  expect(await panel.page.locator("article").count()).toBeLessThan(40);
  expect(await toEnd()).toBe(0);

  await scroller().evaluate((it) => it.scrollTo(0, 0));
  await panel.page.getByText("Question 0", { exact: true }).waitFor();
  expect(await panel.page.locator("article").count()).toBeLessThan(80);
});

test("follows the end only while the user is there", async () => {
  await panel.tell(conversation([...earlier(40), writing(SECTION.repeat(5))]));
  await stream(SECTION, 30);
  expect(await toEnd()).toBe(0);

  await scroller().hover();
  await panel.page.mouse.wheel(0, -300);
  await expect.poll(toEnd, SOON).toBe(300);
  const heading = panel.answer.getByRole("heading").nth(3);
  const before = await heading.boundingBox();
  await stream(SECTION, 30);
  await panel.tell({ type: "turn", index: 40, turn: turn("Go on", SECTION.repeat(7)) });
  expect(await heading.boundingBox()).toEqual(before);

  await panel.button("Go to the end").click();
  await panel.tell({ type: "turn", index: 41, turn: writing(SECTION) });
  await settle();
  expect(await toEnd()).toBe(0);
  expect(await panel.button("Go to the end").count()).toBe(0);
});

test("stays where the user selects, unfolds reasoning or edits", async () => {
  const last = turn("Go on", { state: "writing", text: SECTION, reasoning: SECTION.repeat(9) });
  await panel.tell(conversation([...earlier(3), last]));
  await settle();
  const heading = panel.answer.getByRole("heading").first();
  const before = await heading.boundingBox();
  await panel.page.mouse.move(before.x + 1, before.y + 5);
  await panel.page.mouse.down();
  await stream(SECTION, 30);
  await panel.page.mouse.move(before.x + 200, before.y + 5, { steps: 2 });
  await panel.page.mouse.up();
  await stream(SECTION, 30);
  expect(await panel.page.evaluate(() => getSelection().toString())).toBe("Step");
  expect(await heading.boundingBox()).toEqual(before);

  await panel.tell(conversation([turn("Q", { text: SECTION, reasoning: SECTION.repeat(9) })], "two"));
  await panel.button("Reasoning").click();
  await settle();
  expect((await panel.button("Reasoning").boundingBox()).y).toBeGreaterThan(0);

  await panel.tell(conversation([turn("Q", SECTION.repeat(9))], "three"));
  await panel.box.press("ArrowUp");
  await settle();
  expect((await panel.page.getByRole("textbox", { name: "Edit the question" }).boundingBox()).y).toBeGreaterThan(0);
});

test("what is in view stays put while earlier turns are rendered above it", async () => {
  await panel.tell(conversation(earlier(100)));
  await settle();
  const jumps = await scroller().evaluate(async (it) => {
    const jumps = [];
    for (let step = 0; step < 40; step++) {
      const seen = [...it.querySelectorAll("article")].find((article) => article.getBoundingClientRect().top > 0);
      const { top } = seen.getBoundingClientRect();
      it.scrollBy(0, -300);
      await painted();
      jumps.push(Math.floor(Math.abs(seen.getBoundingClientRect().top - top - 300)));
    }
    return jumps;
  });
  expect(jumps).toEqual(Array(40).fill(0));
});

test.each([
  ["the paragraph that grows", "Pick these words and", " then **more** of them.\n\nNext."],
  ["a line whose colours change", "```js\nlet a = 1;\nf(these words", ", 'b');\nlet c;\n```\n"],
  ["a list that goes on", "- one\n- these words", " too\n- three\n\nAfter."],
])("a selection in %s survives the rest of the answer", async (_, start, rest) => {
  await panel.tell(conversation([writing(start)]));
  await panel.page.evaluate(() => getSelection().collapse(document.querySelector(".markdown")));
  expect(await panel.page.evaluate(() => window.find("these words"))).toBe(true);
  await stream(rest);
  await panel.tell({ type: "turn", index: 0, turn: turn("Go on", { text: start + rest, links: ["a.ts"] }) });
  expect(await panel.page.evaluate(() => getSelection().toString())).toBe("these words");
});

test("code in a fence that is still open is coloured, and cannot be applied yet", async () => {
  await panel.tell(conversation([writing("```python\ndef f():\n    return 1\n``")]));
  expect(await panel.answer.locator("pre").textContent()).toBe("def f():\n    return 1\n");
  expect(await panel.answer.locator(".hljs-keyword").allTextContents()).toEqual(["def", "return"]);
  expect(await panel.button("Apply as a diff").isDisabled()).toBe(true);
  await panel.tell(part("`\n"));
  expect(await panel.button("Apply as a diff").isDisabled()).toBe(false);
});

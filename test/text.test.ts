import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { fairShares, shareOut } from "../extension/text/budget.ts";
import { fenced } from "../extension/text/fence.ts";
import { escaped } from "../extension/text/pattern.ts";
import { shortened, wholeSlice } from "../extension/text/shorten.ts";

const SEEDED = { seed: 1 };
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units) });

test("a cut keeps to its limit, and leaves no half of a character", async () => {
  const property = fc.property(textOf("a", "😀"), fc.nat(6), fc.integer({ min: 1, max: 12 }), (text, start, most) => {
    const slice = wholeSlice(text, start, start + most);
    expect(slice).toBe(
      text
        .slice(start, start + most)
        .toWellFormed()
        .replaceAll("\uFFFD", ""),
    );
    const characters = [...text];
    expect([...shortened(text, most)]).toEqual(
      characters.length > most ? [...characters.slice(0, most - 1), "…"] : characters,
    );
  });
  await fc.assert(property, SEEDED);
});

test("a Markdown parser reads fenced lines back as one block", async () => {
  const markdown = new MarkdownIt();
  const property = fc.property(fc.array(textOf("`", "```", "~~~", " ", "a")), (lines) => {
    const blocks = markdown.parse(fenced(lines, "ts"), {}).map(({ info, content }) => ({ info, content }));
    expect(blocks).toEqual([{ info: "ts", content: lines.map((line) => `${line}\n`).join("") }]);
  });
  await fc.assert(property, SEEDED);
});

test("what the small ones leave of a budget goes to the large ones, also after a cut", () => {
  expect(fairShares([500, 10, 900], 100)).toEqual([45, 10, 45]);
  const items = [{ size: 500 }, { size: 900 }];
  for (const [item, share] of shareOut(items, 100, ({ size }) => size)) item.size = share - 10;
  expect(items).toEqual([{ size: 40 }, { size: 50 }]);
});

test("an escaped text matches all of itself", async () => {
  const property = fc.property(fc.string(), (text) => new RegExp(escaped(text)).exec(text)?.[0] === text);
  await fc.assert(property, SEEDED);
});

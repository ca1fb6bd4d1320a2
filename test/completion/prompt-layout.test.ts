import { expect, test } from "vitest";
import { BUDGETS } from "../../extension/completion/budget.ts";
import * as layout from "../../extension/completion/prompt-layout.ts";
import { cursorIn } from "../support/cursor.ts";

const holeAt = (cursor) => layout.holeAt(cursor, BUDGETS.gpu);
const numbered = Array.from({ length: 2000 }, (_, index) => `const line${index} = ${index};`);

test("the cursor's line is a middle that has begun", () => {
  const cursor = cursorIn("a\nb(‸)\nc\n", { path: "/home/project/src/x.ts", root: "/home/project" });
  expect(holeAt(cursor)).toEqual({
    repository: "project",
    path: "src/x.ts",
    files: [],
    prefix: "a\n",
    typed: "b(",
    suffix: "\nc\n",
  });
});

test("code after the cursor goes into the suffix", () => {
  expect(holeAt(cursorIn("f(‸, b)\nc")).suffix).toBe(", b)\nc");
});

test("typing on a line changes nothing but what was typed", () => {
  const at = (line) => holeAt(cursorIn(numbered.with(1000, line).join("\n")));
  expect(at('log("a long way on‸");')).toEqual({ ...at("‸"), typed: 'log("a long way on' });
});

test("the window's first line moves once in 8 lines, and only nearby lines are read", () => {
  const read = new Set();
  const lines = { length: numbered.length, at: (index) => read.add(index) && numbered[index] };
  const starts = Array.from(
    { length: 64 },
    (_, i) => holeAt({ path: "x", lines, line: 1500 + i, column: 0 }).prefix.split("\n")[0],
  );
  expect(new Set(starts).size).toBeLessThanOrEqual(9);
  expect(read.size).toBeLessThan(300);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cursorIn } from "../support/cursor.ts";
import { scriptedCompleter } from "./scripted.ts";

/** What the cursor's line becomes if the model writes `output`, or why it stays as it is. */
async function outcome(marked, output, finish) {
  const cursor = cursorIn(marked);
  const { completer } = scriptedCompleter(() => ({ output, finish }), { mayWorkAhead: () => false });
  const { text, replaces, reason } = await completer.suggest(cursor);
  completer.stop();
  const line = cursor.lines[cursor.line];
  return reason ?? line.slice(0, cursor.column) + text + line.slice(cursor.column + replaces);
}

test.each([
  ["f(‸)", "a, b)", "f(a, b)"],
  ["f(‸)", "g(x)", "f(g(x))"],
  ["f(‸)", "g(x))\n", "f(g(x))"],
  ["if (‸)", "a) {\n", "if (a) {"],
  ["f(‸);", "a);", "f(a);"],
  ["f(‸);", "a)", "f(a);"],
  ["f(‸)", '")", a', 'f(")", a)'],
  ["f(‸)", "'\\')', a)", "f('\\')', a)"],
  ['log("‸")', 'hi :(", x);', 'log("hi :(", x);'],
  ['log("‸")', "it's", 'log("it\'s")'],
  ["x = [{‸}]", "a: [1]}]", "x = [{a: [1]}]"],
  ["import { ‸ }", 'a, b } from "c";', 'import { a, b } from "c";'],
  ["import { ‸ }", "a, b", "import { a, b }"],
  ['s = "😀"; o.‸', "x()", 's = "😀"; o.x()'],
  ["if (a) {\n  ‸\n}", "go();\n}", "  go();"],
  ["def f():\n    ‸", "    return 1", "    return 1"],
  ["def f():\n\t‸", "\treturn 1", "\treturn 1"],
  ["def f():\n‸", "    return 1", "    return 1"],
  ["{\n  {\n    a\n  ‸\n}", "}\n", "  }"],
  ["fn f(‸)", "x: &'a str, y: &'b str) -> u8 {", "fn f(x: &'a str, y: &'b str) -> u8 {"],
  ["s.replace(‸)", "/'/g, x);", "s.replace(/'/g, x);"],
  ['print("hello‸)', ' world")', 'print("hello world")'],
  ["foo(\n    ‸\n)", "a, b)", "    a, b"],
  ["foo(\n  bar(a,\n    ‸\n)", "b)", "    b)"],
  ["f(‸, b)", "a", "f(a, b)"],
  ["f(‸, b)", "a, b);\n", "f(a, b)"],
  ["a = ‸", "1\r\nb = 2", "a = 1"],
])("%j with the output %j becomes %j", async (marked, output, expected) => {
  expect(await outcome(marked, output)).toBe(expected);
});

test.each([
  ["a = ‸", "[1, 2,", "limit", /did not finish the line/],
  ["a = 1‸", "\nb = 2", "line", /nothing to add/],
  ["f(a‸)", ")\n", "line", /nothing to add/],
  ["f(‸, b)", "c)\n", "line", /does not fit the code after/],
  ["‸\n\nimport os", "import os\n", "line", /repeated the next line/],
  [`${"x".repeat(2001)}‸`, "y", "end", /longer than 2000 characters/],
])("a dropped suggestion has a reason: %#", async (marked, output, finish, reason) => {
  expect(await outcome(marked, output, finish)).toMatch(reason);
});

test("accepting never loses what the user had on the line", async () => {
  const code = fc.string({ unit: fc.constantFrom(..."ab ()[]{}\"'\\;,😀"), maxLength: 8 });
  const isSubsequence = (part, whole) =>
    [...whole].reduce((rest, c) => (rest[0] === c ? rest.slice(1) : rest), [...part]).length === 0;
  await fc.assert(
    fc.asyncProperty(code, code, code, async (before, after, output) => {
      const line = await outcome(`${before}‸${after}`, output);
      fc.pre(!line.startsWith("the model"));
      expect(line.startsWith(before) && line.isWellFormed()).toBe(true);
      expect(isSubsequence(after, line.slice(before.length))).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

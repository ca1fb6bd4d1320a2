import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Highlighter } from "../../webview/markdown/code/highlighter.ts";
import { hljs, languageOf } from "../../webview/markdown/code/languages.ts";
import { parse } from "../../webview/markdown/parse.ts";
import { MarkdownStream } from "../../webview/markdown/stream.ts";

vi.mock("../../webview/markdown/parse.ts", { spy: true });

const all = (trees) => trees.flatMap((tree) => [tree, ...all(tree.children)]);
const shape = (trees) =>
  trees.map(({ token, children, isOpen }) => [token.type, token.content, token.attrs, !!isOpen, shape(children)]);
const repeated = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");

describe("a growing text", () => {
  const line = fc.tuple(
    fc.constantFrom("", "", "", "- ", "* ", "1. ", "2) ", "> ", "  ", "   ", "    ", "\t", "# "),
    fc.constantFrom("", "", "a", "**b", "```", "```js", "````", "~~~", "| a | b |", "|-|-|", "---", "$$", "\\[", "\\]"),
    fc.constantFrom("\n", "\n", "\n", "\r\n", "\r", "\n\n"),
  );
  const text = fc.array(line, { maxLength: 14, size: "max" }).map((lines) => lines.flat().join(""));

  test("parses at each step as the whole would", async () => {
    const property = fc.property(text, fc.integer({ min: 1, max: 12 }), (text, step) => {
      const stream = new MarkdownStream();
      for (let end = step; end < text.length + step; end += step) {
        const sofar = text.slice(0, end);
        expect(JSON.stringify(shape(stream.blocksOf(sofar)))).toBe(JSON.stringify(shape(parse(sofar))));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test("starts again when it is replaced", () => {
    const stream = new MarkdownStream();
    stream.blocksOf("First\n\n- a\n- b\n");
    expect(shape(stream.blocksOf("Other\n"))).toEqual(shape(parse("Other\n")));
  });

  test.each([
    ["paragraphs", repeated(300, (n) => `Paragraph ${n}.\n\n`)],
    ["a list", repeated(300, (n) => `${n}. Item\n   - below\n`)],
    ["a table", `| a | b |\n|-|-|\n${repeated(300, (n) => `| ${n} | cell |\n`)}`],
    ["a fence", `\`\`\`js\n${repeated(300, (n) => `call(${n});\n\n`)}`],
  ])("has only its end read again: %s", (_, text) => {
    const stream = new MarkdownStream();
    vi.mocked(parse).mockClear();
    for (let end = 0; end < text.length; end += 4) stream.blocksOf(text.slice(0, end));
    const lengths = vi.mocked(parse).mock.calls.map(([source]) => source.length);
    expect(lengths.length).toBeGreaterThan(text.length / 4);
    expect(Math.max(...lengths)).toBeLessThan(60);
  });

  test.each([
    ["```js", true],
    ["```js\na", true],
    ["```js\na\n", true],
    ["- ```\n  a\n\nafter", true],
    ["```js\na\n```", false],
    ["```\n```\n", false],
  ])("knows whether the fence of %j is open", (text, isOpen) => {
    expect(all(parse(text)).find(({ token }) => token.type === "fence").isOpen).toBe(isOpen);
  });
});

describe("formulas", () => {
  const formulasIn = (text) =>
    all(parse(text)).flatMap(({ token }) => (/formula/.test(token.type) ? token.content.trim() : []));

  test.each([
    ["Let $x$ and $y_1 * y_2 * y_3$, or the $n$-th.", ["x", "y_1 * y_2 * y_3", "n"]],
    ["So \\( a \\neq 0 \\) and \\[ b^2 \\].", ["a \\neq 0", "b^2"]],
    ["It is $ x^2 $, or $5$, or $\\$5$.", ["x^2", "5", "\\$5"]],
    ["Then $$e = mc^2$$ holds", ["e = mc^2"]],
    ["So:\n$$\na\n- b\n=\n|c|\n$$\nDone", ["a\n- b\n=\n|c|"]],
    ["1. Expand:\n   \\[\n   a\n   + b\n   \\]\n2. Stop", ["a\n+ b"]],
    ["It costs $5, so $x = 5$.", ["x = 5"]],
  ])("are found in %j", (text, formulas) => expect(formulasIn(text)).toEqual(formulas));

  test.each([
    "It costs $5 or $10, between $5-$10, or 5$ and 6$, or 5 $ and 6 $.",
    "US$5/US$6",
    "Set $HOME/$USER, $PATH:$HOME, ${a}${b}, $(pwd)/$(date) and $1,$2.",
    'Run "$dir"/"$@" and check $? or $#.',
    "Both $$ and then $$ give the shell's id.",
    "`$x$` and \\$y\\$",
    "$a and `b$`",
    "```\n$$x$$\n```",
    "Take a\\[0\\], as in \\[1\\] and \\[see below\\].",
    "$$\nunclosed\n\nlater $$",
  ])("are not found in %j", (text) => expect(formulasIn(text)).toEqual([]));

  test("leave a fence after stray dollars whole", () => {
    expect(parse("$$ is the id:\n```sh\necho $$\n```")[1].token.content).toBe("echo $$\n");
  });
});

describe("highlighting", () => {
  const code = repeated(150, (n) => `def f${n}(a):\n    """One\n\ntwo <&'>\n    """\n    return a < ${n}\n\n`);
  const scopes = (pieces) => pieces.flat().flatMap(({ text, scope }) => [...text.trim()].map(() => scope));

  test("in pieces gives the colours that highlight.js gives to the whole", () => {
    const pieces = new Highlighter("python").piecesOf(code);
    expect(pieces.length).toBeGreaterThan(2);
    expect(
      pieces
        .flat()
        .map(({ text }) => text)
        .join(""),
    ).toBe(code);

    const whole = hljs.highlight(code, { language: "python" }).value;
    expect(whole.match(/hljs-keyword/g).length).toBe(
      pieces.flat().filter(({ scope }) => scope === "hljs-keyword").length,
    );
    const strings = pieces.flat().filter(({ text }) => text.includes("two"));
    expect(strings.map(({ scope }) => scope)).toEqual(Array(150).fill("hljs-string"));
  });

  test("takes a bounded piece at a time, and ends as it would all at once", () => {
    const highlight = vi.spyOn(hljs, "highlight");
    onTestFinished(() => highlight.mockRestore());
    const long = `${code}${"x = 1; ".repeat(2000)}\n${code}`;
    const highlighter = new Highlighter("python");
    for (let end = 0; end < long.length; end += 499) highlighter.piecesOf(long.slice(0, end));
    expect(scopes(highlighter.piecesOf(long))).toEqual(scopes(new Highlighter("python").piecesOf(long)));
    expect(Math.max(...highlight.mock.calls.map(([piece]) => piece.length))).toBeLessThanOrEqual(3000);
  });

  test("keeps every character, in every language", async () => {
    const unit = fc.constantFrom(..."\"'`/*#<>&;{}()\\$ \n\ta1😀", "&lt;", "</span>", "<!--");
    const property = fc.property(
      fc.constantFrom(...hljs.listLanguages()),
      fc.string({ unit, size: "medium" }),
      (name, code) => {
        expect(
          new Highlighter(name)
            .piecesOf(code)
            .flat()
            .map(({ text }) => text)
            .join(""),
        ).toBe(code);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each([
    ["ts:src/app.ts", "ts"],
    ["src/app.py", "py"],
    ["rust,ignore", "rust"],
    ["Dockerfile", "Dockerfile"],
    ["typescriptreact", "typescriptreact"],
    ["constructor", undefined],
    ["", undefined],
  ])("finds the language of %j", (info, language) => expect(languageOf(info)).toBe(language));
});

import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { prefill, rewrite } from "../../extension/refactor/rewrite.ts";
import { block, marked, working } from "./support.ts";

function subject(file, name = "shop.py") {
  const { text, range } = marked(file);
  return { name, text, region: range };
}

const SHOP = subject(`import math


class Cart:
    def clear(self):
        self.items = []

    «def total(self):
        cost = sum(self.items)
        return cost»

    def size(self):
        return len(self.items)
`);
const OLD = "def total(self):\n    cost = sum(self.items)\n    return cost";
const NEW = OLD.replace("return cost", "return cost * 2");
const DOUBLED = SHOP.text.replace("return cost", "return cost * 2");
const indented = (code, lead) => code.replace(/^(?=.)/gm, lead);

describe("the request", () => {
  test("is greedy, has the original as its draft, and ends at the closing fence", async () => {
    const work = working([`${block(NEW, "python")}\nHere is a long account of what I did.`], { step: 1 });
    await rewrite(work, SHOP, "Double it.");
    expect(work.requests).toMatchObject([{ drafts: [block(OLD, "python")], sampling: { temperature: 0 } }]);
    expect(work.sent).toEqual([`${block(NEW, "python")}\n`]);
  });

  test.each([800, 32_768])("begins with what was prefilled, whatever the instruction, in %i tokens", async (size) => {
    const long = { ...SHOP, text: SHOP.text + "x = 1\n".repeat(2000), guidelines: "Be terse." };
    const work = working([block(NEW), block(NEW)], { size });
    await prefill(work, long);
    for (const instruction of ["Double it.", "Go on. ".repeat(60)]) await rewrite(work, long, instruction);
    const [ahead, ...prompts] = work.requests.map(({ messages }) => messages.map(({ text }) => text).join("\n"));
    expect(ahead).toMatch(/Be terse[^]*def clear[^]*x = 1[^]*def total/);
    expect(prompts.map((prompt) => prompt.startsWith(ahead))).toEqual([true, true]);
  });

  test("fits any context, with room for the region, or is refused before the model runs", async () => {
    const count = fc.nat(300);
    const property = fc.asyncProperty(
      count,
      count,
      count,
      fc.integer({ min: 128, max: 4000 }),
      async (above, lines, below, size) => {
        const text = "é😀 filler line\n".repeat(above + lines + 1 + below);
        const work = working([({ drafts }) => drafts[0]], { size });
        const outcome = await rewrite(
          work,
          { name: "a.txt", text, region: { first: above, last: above + lines } },
          "Go.",
        ).catch((it) => it);
        if (work.requests.length === 0) return void expect(outcome.message).toMatch(/context has [\d,]+\. Select less/);
        const { messages, maxTokens, drafts } = work.requests[0];
        expect(messages.map((it) => it.text).join("").length / 4 + maxTokens).toBeLessThan(size);
        expect(maxTokens).toBeGreaterThan(drafts[0].length / 4);
        expect(outcome).toEqual({ text });
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("a reply", () => {
  test.each(
    Object.entries({
      "amid chatter": `Sure! Here it is:\n\n${block(NEW, "py")}\n\nUse it so:\n${block("cart.total()")}`,
      "with a fence that ends a sentence": `Here it is: ${block(NEW, "python")}`,
      "after reasoning": { reasoning: `Perhaps ${block("pass")}`, text: block(NEW) },
      "after reasoning in the text": `<think>\n${block("pass")}\n</think>\n${block(NEW)}`,
      "after a command": `First run:\n${block("pip install x", "bash")}\n${block(NEW)}`,
      "after a quotation of the original": `You have:\n${block(OLD)}\nBetter:\n${block(NEW)}`,
      "with no fence": NEW,
      "with no fence, amid chatter": `Here is the new code:\n\n${NEW}\n\nIt now doubles the cost.`,
      "with no closing fence": `\`\`\`python\n${NEW}\n`,
      "with the closing fence on its last line": `\`\`\`python\n${NEW}\`\`\``,
      "in a list": `1. The method:\n${indented(block(NEW), "   ")}`,
      "with CRLF": block(NEW).replaceAll("\n", "\r\n"),
      "with the file's indentation": block(indented(NEW, "    ")),
      "with tabs": block(NEW.replaceAll("    ", "\t")),
      "with its neighbours": block(`    self.items = []\n\n${NEW}\n\ndef size(self):`),
      "with its class's header": block(`class Cart:\n${indented(NEW, "    ")}`),
      "with the file's import": block(`import math\n\n${NEW}`),
      "with the whole file": block(DOUBLED),
      "that reaches the limit at its closing fence": { text: block(NEW), finish: "limit" },
    }),
  )("is read %s", async (_, reply) => {
    for (const step of [1, 5, 1000]) {
      expect(await rewrite(working([reply], { step }), SHOP, "Double it.")).toEqual({ text: DOUBLED });
    }
  });

  test("may hold fences", async () => {
    const readme = subject(`«Run:\n${block("make")}\nDone.»\n`, "README.md");
    const work = working([block(`Run:\n${block("make all")}\nDone.`, "md")]);
    expect((await rewrite(work, readme, "All.")).text).toBe(readme.text.replace("make", "make all"));
    expect(work.requests[0].drafts[0]).toMatch(/^````md\n/);
    for (const [name, tag] of [
      ["a.txt", "sh"],
      ["a.md", ""],
    ]) {
      const added = `Run:\n${block("make", tag)}\nDone.`;
      expect((await rewrite(working([block(added)]), subject("«Run.»", name), "Show how.")).text).toBe(added);
    }
    const documented = NEW.replace("\n", `\n${indented(`"""\n${block("total()")}\n"""`, "    ")}\n`);
    expect((await rewrite(working([`\`\`\`\n${documented}`]), SHOP, "Go.")).text).toContain(
      indented(documented, "    "),
    );
  });

  test.each([
    ["a.py", '"""Doc."""\n\n«x = 1»\n', "import os\nx = 2", '"""Doc."""\n\nimport os\n\nx = 2\n'],
    ["a.ts", "// About f.\n«f();»\n", 'import a from "a";\na();', 'import a from "a";\n\n// About f.\na();\n'],
    [
      "a.go",
      "// Licence.\n\npackage a\n\n«var x = 1»\n",
      'import "os"\nvar x = 2',
      '// Licence.\n\npackage a\n\nimport "os"\n\nvar x = 2\n',
    ],
    [
      "a.py",
      "from a import (\n    b,\n)\n\n«x = 1»\n",
      "from a import b\nimport c\nx = 2",
      "from a import (\n    b,\n)\nimport c\n\nx = 2\n",
    ],
    ["a.py", "import a\n«x = 1»\n", "# a.py\nimport b\n\nx = 2", "import a\nimport b\nx = 2\n"],
    ["a.py", "import a as b\n«x = 1»\n", "import a\nx = 2", "import a as b\nimport a\nx = 2\n"],
    ["a.py", "from a import b\n«x»\n", "from a import b as c\ny", "from a import b\nfrom a import b as c\ny\n"],
    [
      "a.ts",
      'import { a, b } from "m";\n«x;»\n',
      'import { a, c } from "m";\ny;',
      'import { a, b } from "m";\nimport { c } from "m";\ny;\n',
    ],
    ["a.rs", "use m::A;\n«fn x() {}»\n", "use m::{A, B};\nfn y() {}", "use m::{A, B};\nfn y() {}\n"],
    ["a.rs", "use m::{A, B};\n«fn x() {}»\n", "use m::A;\nfn y() {}", "use m::{A, B};\nfn y() {}\n"],
    ["a.rs", "use m::A;\n«fn x() {}»\n", "use n::A;\nfn y() {}", "use n::A;\nfn y() {}\n"],
    ["a.py", "from a import *\n«x»\n", "from b import *\ny", "from a import *\nfrom b import *\ny\n"],
    ["a.txt", "Example:\n«x = 1»\n", "import b\nx = 2", "Example:\nimport b\nx = 2\n"],
    ["a.py", "«import a\nx = 1»\n", "import b\nx = 1", "import b\nx = 1\n"],
  ])("has its new imports put with those of %s", async (name, file, code, text) => {
    expect(await rewrite(working([block(code)]), subject(file, name), "Go.")).toEqual({ text });
  });

  test("keeps a closing brace that only looks like the next line", async () => {
    const file = subject("function f() {\n  «go();»\n}\n", "a.js");
    const wrapped = await rewrite(working([block("if (a) {\n  go();\n}")]), file, "Guard it.");
    expect(wrapped.text).toBe("function f() {\n  if (a) {\n    go();\n  }\n}\n");
    const repeated = await rewrite(working([block("function f() {\n  run();\n}")]), file, "Run.");
    expect(repeated.text).toBe(file.text.replace("go", "run"));
  });

  test("leaves a string at the margin where it is", async () => {
    const file = subject('class A:\n    «def f(self):\n        a = """\ntext\n"""\n        return a»\n');
    const work = working([block('def f(self) -> str:\n    a = """\ntext\n"""\n    return a')]);
    expect(await rewrite(work, file, "Add types.")).toEqual({ text: file.text.replace("):", ") -> str:") });
  });

  test("that is the draft changes no character of any text", async () => {
    const line = fc.constantFrom(
      "",
      " ",
      "a",
      "  a ",
      "\tb",
      "\t\tb",
      "}",
      "  }",
      "```",
      "  ```js",
      "````",
      "~~~",
      "import a",
      "// ...",
      "<think>",
      "😀",
    );
    const property = fc.asyncProperty(
      fc.array(line, { minLength: 1 }),
      fc.nat(),
      fc.nat(),
      async (lines, start, length) => {
        const first = start % lines.length;
        const region = { first, last: first + (length % (lines.length - first)) };
        const text = lines.join("\n");
        expect(await rewrite(working([({ drafts }) => drafts[0]]), { name: "a", text, region }, "Go.")).toEqual({
          text,
        });
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  test.each([
    [/cut off/, [{ text: `\`\`\`\n${NEW}`, finish: "limit" }]],
    [/repeating itself/, [block("x = 1\n".repeat(5000))]],
    [/wrote no code \(it said "I cannot do that."\)/, ["I cannot do that.", "No."]],
    [/wrote a diff/, Array(2).fill(block("-a\n+b", "diff"))],
    ...["# ... rest unchanged", "# existing code", "# Rest of the function as it was", "...", "⋮"].map((elision) => [
      /left code out/,
      Array(2).fill(block(`def total(self):\n    ${elision}\n    return cost * 2`)),
    ]),
  ])("is never offered if %s", async (cause, replies) => {
    const work = working(replies);
    await expect(rewrite(work, SHOP, "Double it.")).rejects.toThrow(cause);
    expect(work.sent[0].length).toBeLessThan(3000);
  });

  test("may have comments that only sound like elisions", async () => {
    const code = NEW.replace("    return", "    # The items stay unchanged, like the rest of the cart.\n    return");
    expect((await rewrite(working([block(code)]), SHOP, "Double it.")).text).toContain("stay unchanged");
  });

  test("is dropped by a cancel at any point", async () => {
    for (let parts = 1; parts * 3 <= block(NEW).length; parts++) {
      const cancel = new AbortController();
      let seen = 0;
      const work = {
        ...working([block(NEW)]),
        signal: cancel.signal,
        onProgress: () => ++seen === parts && cancel.abort(),
      };
      await expect(rewrite(work, SHOP, "Double it.")).rejects.toMatchObject({ name: "AbortError" });
    }
  });
});

describe("the repair", () => {
  const BROKEN = NEW.replace("items)", "items");

  test.each([
    ["a bracket", BROKEN, /syntax errors/],
    ["indentation", NEW.replace("    return", "      return"), /wrong indentation, at: return cost \* 2/],
    ["an elision", "def total(self):\n    # ...\n    return cost * 2", /left code out at: # \.\.\./],
  ])("of %s appends to the conversation", async (_, code, complaint) => {
    const work = working([block(code), block(NEW)]);
    expect(await rewrite(work, SHOP, "Double it.")).toEqual({ text: DOUBLED });
    expect(work.requests[1].messages).toEqual([
      ...work.requests[0].messages,
      { role: "assistant", text: block(code) },
      { role: "user", text: expect.stringMatching(complaint) },
    ]);
  });

  test.each([
    ["fails too", block(BROKEN)],
    ["is cut off", { text: "```\ndef", finish: "limit" }],
    ["takes the change back", block(OLD)],
  ])("leaves a warning if it %s", async (_, second) => {
    const work = working([block(BROKEN), second]);
    const { text, warning } = await rewrite(work, SHOP, "Double it.");
    expect(text).toContain("sum(self.items\n");
    expect(warning).toMatch(/^The result has a new syntax error on line \d+/);
    expect(work.requests[1].drafts[0]).toBe(block(BROKEN));
  });

  test("is not for errors that the file had", async () => {
    const broken = { ...SHOP, text: `${SHOP.text}\nx = = 1\n` };
    const result = await rewrite(working([block(NEW.replace("\n", "\n    pass\n"))]), broken, "Double it.");
    expect(result).toEqual({ text: expect.stringContaining("cost * 2") });
  });
});

test("a block of imports alone does not take the region's place", async () => {
  const split = `Add this:\n${block("import os")}\nThen:\n${block("x = os.sep")}`;
  const work = working([split, block("import os\nx = os.sep")]);
  const { text } = await rewrite(work, subject("import a\n«x = 1»\n"), "Use the separator.");
  expect(text).toBe("import a\nimport os\nx = os.sep\n");
});

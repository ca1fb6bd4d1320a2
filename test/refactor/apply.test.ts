import { createPatch } from "diff";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyBlock } from "../../extension/refactor/apply.ts";
import { block, marked, working } from "./support.ts";

function apply(name, file, code, { info = "", work = working() } = {}) {
  const { text, range } = file === undefined ? {} : marked(file);
  return applyBlock(work, { code: `${code}\n`, info }, { name, text, selection: range });
}

const SHOP = `import math

RATE = 2


class Cart:
    """What is being bought."""

    # Never negative.
    @property
    def size(self):
        return len(self.items)

    def total(self):
        cost = sum(self.items)
        rounded = math.ceil(cost)
        return rounded * RATE


def total(carts):
    return sum(cart.total() for cart in carts)
`;

const CART = `import { tax } from "./tax";

export class Cart {
\t/** The count. */
\tsize() {
\t\treturn this.items.length;
\t}

\tclear() {
\t\tthis.items = [];
\t}
}
`;

describe("with no model", () => {
  test("a new file is the block", async () => {
    expect(await apply("a.py", undefined, "x = 1")).toEqual({ text: "x = 1\n" });
    expect((await apply("a.py", undefined, "x = 1\n# ... rest unchanged")).warning).toMatch(/not complete/);
  });

  test("a whole file replaces the file", async () => {
    const text = SHOP.replace("RATE = 2", "RATE = 3").replace("import math", "import math\nimport os");
    expect(await apply("shop.py", SHOP, text.trimEnd())).toEqual({ text });
    const json = '{\n  "a": 1,\n  "b": 2,\n  "c": 3\n}\n';
    expect(await apply("a.json", json, json.replace("2", "5"))).toEqual({ text: json.replace("2", "5") });
  });

  test.each([
    [
      "a function, and not the method of its name",
      "def total(carts):\n    return 0",
      ["sum(cart.total() for cart in carts)", "0"],
    ],
    ["a method, under its comment and decorator", "def size(self):\n    return 7", ["len(self.items)", "7"]],
    [
      "a method in a class that is shown in part",
      "class Cart:\n    def size(self):\n        return 7",
      ["len(self.items)", "7"],
    ],
    ["statements that are there already", "cost = sum(self.items)\nrounded = math.ceil(cost)", ["", ""]],
    ["a constant", "# shop.py\nRATE = 5", ["RATE = 2", "RATE = 5"]],
    ["an import", "import math\nimport os", ["math\n", "math\nimport os\n"]],
    ["a new function", "def empty():\n    return Cart()", [/carts\)\n$/, "$&\n\ndef empty():\n    return Cart()\n"]],
    [
      "a new helper above its user",
      "def one():\n    return 1\n\ndef total(carts):\n    return one()",
      [/def total\(carts[^]*/, "def one():\n    return 1\n\n\ndef total(carts):\n    return one()\n"],
    ],
    [
      "a new method",
      "class Cart:\n    def clear(self):\n        pass",
      ["* RATE\n", "$&\n    def clear(self):\n        pass\n"],
    ],
  ])("%s", async (_, code, [from, to]) => {
    expect(await apply("shop.py", SHOP, code)).toEqual({ text: SHOP.replace(from, to) });
  });

  test("a bare method gets the file's tabs, and its import joins the file's", async () => {
    const code = 'import { tax, fee } from "./tax";\n\nsize() {\n  return fee;\n}';
    const text = CART.replace("{ tax }", "{ tax, fee }").replace("this.items.length", "fee");
    expect(await apply("cart.ts", CART, code)).toEqual({ text });
  });

  test("a Go method replaces that of its own type", async () => {
    const file =
      'package a\n\nimport (\n\t"os"\n)\n\nfunc (a A) Run() {\n\tone()\n}\n\nfunc (b *B) Run() {\n\ttwo()\n}\n';
    const code = 'package a\n\nimport (\n\t"fmt"\n\t"os"\n)\n\nfunc (b *B) Run() {\n\tthree()\n}';
    const text = file.replace("two", "three").replace('"os"\n', '"os"\n\t"fmt"\n');
    expect(await apply("a.go", file, code)).toEqual({ text });
  });

  test("a selection is replaced, at its own depth", async () => {
    const file = SHOP.replace("cost = sum(self.items)", "«$&»");
    const text = SHOP.replace("cost = sum(self.items)", "if self.items:\n            cost = max(self.items)");
    expect(await apply("shop.py", file, "if self.items:\n    cost = max(self.items)")).toEqual({ text });
  });

  test("a selection elsewhere is left alone", async () => {
    const { text } = await apply("shop.py", SHOP.replace("RATE = 2", "«$&»"), "def size(self):\n    return 7");
    expect(text).toBe(SHOP.replace("len(self.items)", "7"));
  });

  test("a renaming replaces the selection, and says what went", async () => {
    const file = SHOP.replace(/def total\(carts.*\n.*/, "«$&»");
    const result = await apply("shop.py", file.replace("total(carts", "every(carts"), "def each(carts):\n    return 1");
    expect(result.text).toMatch(/RATE\n\n\ndef each\(carts\):\n {4}return 1\n$/);
    expect(result.warning).toBe("This removes every.");
  });

  test("a block that shows only a function's start says what goes, even if another function has those lines", async () => {
    const file = ["f", "g"].map((name) => `def ${name}():\n    a()\n    b()\n    c()\n    d()\n`).join("\n\n");
    expect((await apply("a.py", file, "def f(x):\n    a()")).warning).toMatch(/removes 3 lines/);
    expect((await apply("a.py", file, "def f(x):\n    a()\n    b()")).warning).toBe("This removes the end of f.");
  });

  test("a diff applies by its lines, whatever its numbers say", async () => {
    const diff = "--- a/shop.py\n+++ b/shop.py\n@@ -90,7 +90,9 @@\n import math\n\n-RATE = 2\n+RATE = 3";
    expect(await apply("src/shop.py", SHOP, diff)).toEqual({ text: SHOP.replace("= 2", "= 3") });
    const both = await apply("src/shop.py", SHOP, `--- a/b.py\n+++ b/b.py\n@@\n-a\n+b\n${diff}`, { info: "diff" });
    expect(both).toEqual({ text: SHOP.replace("= 2", "= 3"), warning: expect.stringMatching(/other files/) });
    const created = "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1 @@\n+x = 1";
    expect(await apply("a.py", undefined, created)).toEqual({ text: "x = 1\n" });
  });

  test("a diff that leaves code out says so", async () => {
    const diff = "@@\n RATE = 2\n+# ... rest of the file";
    expect((await apply("shop.py", SHOP, diff, { info: "diff" })).warning).toMatch(/not complete/);
  });

  test("any diff that a library makes gives that library's text", async () => {
    const text = fc
      .array(fc.constantFrom("a", "b", "  c", "d", "e"), { minLength: 1 })
      .map((it) => `${it.join("\n")}\n`);
    const property = fc.asyncProperty(text, text, async (before, after) => {
      fc.pre(before !== after);
      const diff = createPatch("a.txt", before, after).replace(/^Index.*\n=+\n/, "");
      expect((await apply("a.txt", before, diff)).text).toBe(after);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("a block that is broken in itself is offered with a warning", async () => {
    const { warning } = await apply("shop.py", SHOP, "def total(carts):\n    return (1 +)");
    expect(warning).toMatch(/new syntax error on line 21/);
  });
});

describe("by the model", () => {
  const PARTIAL = "def total(self):\n    # ... existing code ...\n    return rounded + RATE";
  const MERGED =
    "def total(self):\n    cost = sum(self.items)\n    rounded = math.ceil(cost)\n    return rounded + RATE";

  test("a block that leaves code out is merged into its own function alone, with both as drafts", async () => {
    const work = working([block(MERGED)]);
    expect(await apply("shop.py", SHOP, PARTIAL, { work })).toEqual({ text: SHOP.replace("* RATE", "+ RATE") });
    expect(work.requests[0].drafts).toEqual([block(MERGED.replace("+", "*"), "python"), block(PARTIAL, "python")]);
  });

  test("a line is traced to the function that has one like it", async () => {
    const work = working([block(MERGED.replace("+", "*").replace("ceil", "floor"))]);
    const { text } = await apply("shop.py", SHOP, "rounded = math.floor(cost)", { work });
    expect(text).toBe(SHOP.replace("ceil", "floor"));
  });

  test("a diff whose old lines are misquoted is merged where they most nearly stand", async () => {
    const diff = "@@\n cost = sum(self.items)\n-return rounded * RATE\n+return rounded + RATE";
    const result = await apply("shop.py", SHOP, diff, { info: "diff", work: working([block(MERGED)]) });
    expect(result).toEqual({ text: SHOP.replace("* RATE", "+ RATE") });
  });

  test("an elision never lands in the file", async () => {
    const work = working([block(PARTIAL), block(PARTIAL)]);
    await expect(apply("shop.py", SHOP, PARTIAL, { work })).rejects.toThrow(/left code out/);
  });

  test("what the model drops, of the block or of the file, is told", async () => {
    const dropsBlock = working([block(MERGED.replace("+", "-"))]);
    expect((await apply("shop.py", SHOP, PARTIAL, { work: dropsBlock })).warning).toMatch(/"return rounded \+ RATE"/);
    const file = "a: 1\nbb: 2\ncc: 3\ndd: 4\nee: 5\n";
    const dropsFile = working([block("a: 1\nff: 6")]);
    expect((await apply("a.yml", file, "ff: 6", { work: dropsFile })).warning).toMatch(/removes 4 lines/);
  });

  test("a block with no place in a long file is refused", async () => {
    await expect(apply("a.txt", "line\n".repeat(100), "something else")).rejects.toThrow(/Select the lines/);
  });
});

test("no definition that a block does not name is ever lost", async () => {
  const names = ["alpha", "beta", "gamma", "delta", "omega"];
  const source = (name, value) => `function ${name}() {\n  return "${name} ${value}";\n}`;
  const some = fc.shuffledSubarray(names, { minLength: 1 });
  const property = fc.asyncProperty(some, some, async (olds, news) => {
    const file = `// Licence.\n\n${olds.map((name) => source(name, "old")).join("\n\n")}\n`;
    const { text, warning } = await apply("a.js", file, news.map((name) => source(name, "new")).join("\n\n"));
    const wanted = [...new Set([...olds, ...news])].map((name) => source(name, news.includes(name) ? "new" : "old"));
    expect(text.trimEnd().split("\n\n").sort()).toEqual(["// Licence.", ...wanted].sort());
    expect(warning).toBeUndefined();
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

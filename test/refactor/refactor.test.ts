import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { focusOn, propose } from "../../extension/refactor/refactor.ts";
import { testPlaceFor } from "../../extension/refactor/tests/test-place.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { folderWith } from "../support/sandbox.ts";
import { block, marked, working } from "./support.ts";

/** The first of `files` has a cursor at ‸, or else a selection from « to ». */
async function start(files, action, replies = []) {
  const [[name, file]] = Object.entries(files);
  const { text, range } = marked(file.replace("‸", ""));
  const root = folderWith({ ...files, [name]: text });
  const [work, workspace] = [working(replies), new DiskWorkspace([root])];
  const line = file.split("\n").findIndex((it) => it.includes("‸"));
  const site = { path: join(root, name), lines: line < 0 ? range : { first: line, last: line }, isSelection: line < 0 };
  const focus = await focusOn(work, workspace, site, action);
  return {
    focus,
    run: (request) => propose(work, workspace, focus, { action, ...request }),
    prompt: () => work.requests[0].messages.map((it) => it.text).join("\n"),
  };
}

describe("the region around a cursor", () => {
  test.each([
    ["a.py", "class A:\n    «# Doc.\n    @a\n    @b(1)\n    def f(self):\n        ‸return 1»\n"],
    ["a.py", "x = 1  # Of x.\n«@data\nclass A:\n    ‸size = 1\n    def f(self): pass»\n"],
    ["a.py", "# Apart.\n\n«def f():\n    a = 1\n‸\n    return a»\n"],
    ["a.ts", "let a;\n«/**\n * ‸Doc.\n */\nexport const f = () => {\n  go();\n};»\n"],
    ["a.ts", "class A {\n  b = 1;\n  «// Doc.\n  @bound\n  async f() {\n    ‸go();\n  }»\n}\n"],
    ["a.tsx", "«/** Doc. */\nexport default function App() {\n  return ‸<b />;\n}»\n"],
    ["a.js", 'describe("a", () => {\n  «it("b", () => {\n    ‸go();\n  });»\n});\n'],
    ["a.js", "let a;\n«const table = {\n  ‸a: 1,\n\n  b: 2,\n};»\nlet b;\n"],
    ["a.go", "package a\n\n«// F goes.\nfunc (a *A) F() {\n\t‸go1()\n}»\n"],
    ["a.go", "package a\n\n«// A is.\ntype A struct {\n\t‸b int\n}»\n"],
    ["a.rs", "impl A {\n    «/// Doc.\n    #[inline]\n    pub fn f() {\n        ‸go();\n    }»\n}\n"],
    ["A.java", "class A {\n  «/** Doc. */\n  @Override\n  void f() {\n    ‸go();\n  }»\n}\n"],
    ["a.kt", "class A {\n  «/** Doc. */\n  @Test\n  fun f() {\n    ‸go()\n  }»\n}\n"],
    ["a.scala", "object A {\n  «/** Doc. */\n  def f(): Int = {\n    ‸1\n  }»\n}\n"],
    ["a.c", "int a;\n«/* Doc. */\nstatic int\nf(void) {\n  ‸return 1;\n}»\n"],
    ["a.cpp", "«// Doc.\ntemplate <class T>\nT f(T a) {\n  ‸return a;\n}»\n"],
    ["A.cs", "class A {\n  «/// Doc.\n  [Fact]\n  void F() {\n    ‸Go();\n  }»\n}\n"],
    ["a.rb", "class A\n  «# Doc.\n  def f\n    ‸go\n  end»\nend\n"],
    ["a.php", "<?php\n«/** Doc. */\nfunction f() {\n  ‸go();\n}»\n"],
    ["a.swift", "«/// Doc.\n@inlinable\nfunc f() {\n  ‸go()\n}»\n"],
    ["a.lua", "«-- Doc.\nlocal function f()\n  ‸go()\nend»\n"],
    ["a.sh", "#!/bin/sh\n«f() {\n  ‸go\n}»\n"],
    ["a.md", "One.\n\n«Two\n‸and three.»\n\nFour.\n"],
  ])("in %s: %j", async (name, file) => {
    expect((await start({ [name]: file }, "simplify")).focus.region).toEqual(marked(file).range);
  });

  test("is no place for a refactor on a blank line, but one for new code", async () => {
    const files = { "a.py": "a = 1\n‸\nb = 2\n" };
    await expect(start(files, "simplify")).rejects.toThrow("Line 2 of a.py is blank.");
    const { run } = await start(files, "edit", [block("c = 3")]);
    expect((await run({ instruction: "Add c." })).after).toBe("a = 1\nc = 3\nb = 2\n");
  });
});

describe("an action", () => {
  const AREA = "def area(r):\n    ‸square = r * r\n    return 3 * square\n";

  test("heeds AGENTS.md, and is shown the far definitions that the code names", async () => {
    const file = `def scale(by):\n    return by\n${"filler = 0\n".repeat(900)}${AREA.replace("3", "scale(3)")}`;
    const { run, prompt } = await start({ "src/a.py": file, "AGENTS.md": "No lambdas." }, "simplify", [
      ({ drafts }) => drafts[0],
    ]);
    expect(await run()).toBeUndefined();
    expect(prompt()).toMatch(/No lambdas[^]*def scale\(by\):\n⋮\n[^]*def area[^]*Simplify/);
    expect(prompt().length).toBeLessThan(5000);
  });

  test("never reads a secret", async () => {
    await expect(start({ ".env": "‸KEY=1" }, "explain")).rejects.toThrow(/secrets/);
  });

  test("extracts the selected lines from their function", async () => {
    const reply =
      "def square_of(r):\n    return r * r\n\n\ndef area(r):\n    square = square_of(r)\n    return 3 * square";
    const { run, prompt } = await start({ "a.py": AREA.replace(/‸(.*)/, "«$1»") }, "extract", [block(reply)]);
    expect(await run()).toMatchObject({ title: "Extract Function", after: `${reply}\n`, warning: undefined });
    expect(prompt()).toContain(`function:\n${block("square = r * r", "python")}`);
  });

  test("fixes the problems in its region, or else the parser's", async () => {
    const told = await start({ "a.py": `x = y\n${AREA}` }, "fix", [({ drafts }) => drafts[0]]);
    await told.run({
      problems: [
        { line: 0, message: "No y." },
        { line: 3, message: "Magic number." },
      ],
    });
    expect(told.prompt()).toContain("- Magic number.\n  at: return 3 * square");
    expect(told.prompt()).not.toContain("No y.");
    const parsed = await start({ "a.js": "function f() {\n  ‸go(1;\n}\n" }, "fix", [
      block("function f() {\n  go(1);\n}"),
    ]);
    expect((await parsed.run()).after).toContain("go(1);");
    expect(parsed.prompt()).toContain('- missing ")"');
  });

  test.each([
    ["document", '"""Gives the area."""', "This removes area."],
    ["simplify", "def other():\n    pass\ndef area(r):\n    return 1", "This defines other a second time."],
    ["simplify", "", "This removes all of the code."],
    ["edit", "def other(r):\n    return 1", "This defines other a second time."],
    ["edit", "def size(r):\n    return 1", undefined],
  ])("%s is warned of as it deserves", async (action, code, warning) => {
    const { run } = await start({ "a.py": `${AREA}\ndef other():\n    return 2\n` }, action, [
      block(code),
      block(code),
    ]);
    expect((await run({ instruction: "Go." })).warning).toBe(warning);
  });
});

describe("tests", () => {
  test.each([
    ["src/a/cart.ts", [], "src/a/cart.test.ts"],
    ["src/a/cart.ts", ["src/b/tax.ts", "src/b/tax.spec.ts"], "src/a/cart.spec.ts"],
    ["src/a/cart.ts", ["src/b/tax.ts", "test/b/tax.test.ts"], "test/a/cart.test.ts"],
    ["src/a/cart.ts", ["src/b/tax.ts", "src/b/__tests__/tax.ts"], "src/a/__tests__/cart.ts"],
    ["src/a/index.ts", ["src/b/index.ts", "src/b/index.test.ts"], "src/a/index.test.ts"],
    ["one/src/cart.js", ["one/test/all.test.js", "two/src/tax.js", "two/src/tax.spec.js"], "one/test/cart.test.js"],
    ["shop/_cart.py", ["tests/unit/test_cart.py"], "tests/unit/test_cart.py"],
    ["shop/cart.py", ["web/cart.test.js"], "tests/test_cart.py"],
    ["shop/cart.go", ["other/cart_test.go"], "shop/cart_test.go"],
    ["app/src/main/java/a/Cart.java", [], "app/src/test/java/a/CartTest.java"],
    ["lib/cart.rb", ["lib/tax.rb", "spec/tax_spec.rb"], "spec/cart_spec.rb"],
    ["src/cart.rs", [], "src/cart.rs"],
  ])("of %s among %j belong in %s", (source, files, path) => {
    expect(testPlaceFor(source, files).path).toBe(path);
  });

  const SOURCE = { "shop/cart.py": "def total():\n    ‸return 1\n" };
  const TESTS = "from shop.cart import total\n\n\ndef test_total():\n    assert total() == 1";

  test("go in a new file, in the style of one that may be read", async () => {
    const files = {
      ...SOURCE,
      "tests/test_a.py": "hidden = 1\n",
      "tests/test_tax.py": "import pytest\n",
      ".gitignore": "test_a.py",
    };
    const { run, prompt } = await start(files, "tests", [block(TESTS)]);
    expect(await run()).toMatchObject({
      path: expect.stringMatching(/tests.test_cart.py$/),
      before: undefined,
      after: `${TESTS}\n`,
    });
    expect(prompt()).toContain(`tests/test_tax.py:\n${block("import pytest", "python")}`);
  });

  test("join those that exist, and hide none of them", async () => {
    const old = "import pytest\n\n\ndef test_total():\n    pass\n";
    const renamed = TESTS.replace("test_total", "test_one");
    const { run } = await start({ ...SOURCE, "tests/test_cart.py": old }, "tests", [block(TESTS), block(renamed)]);
    const [imported, added] = renamed.split("\n\n\n");
    expect(await run()).toMatchObject({
      after: `${old.replace("\n", `\n${imported}\n`)}\n\n${added}\n`,
      warning: undefined,
    });
  });

  test("go inside the class or the module that holds the others", async () => {
    const java = { "Cart.java": "‸class Cart {}\n", "CartTest.java": "class CartTest {\n  void a() {}\n}\n" };
    const inClass = await start(java, "tests", [block("class CartTest {\n  @Test\n  void b() {}\n}")]);
    expect((await inClass.run()).after).toBe("class CartTest {\n  void a() {}\n\n  @Test\n  void b() {}\n}\n");
    const module = (name) => `#[cfg(test)]\nmod tests {\n    use super::*;\n\n    fn ${name}() {}\n}`;
    const inModule = await start({ "a.rs": `‸fn f() {}\n\n${module("a")}\n` }, "tests", [block(module("b"))]);
    expect((await inModule.run()).after).toBe(`fn f() {}\n\n${module("a() {}\n\n    fn b")}\n`);
    const first = await start({ "a.rs": "‸fn f() {}\n" }, "tests", [block(module("b"))]);
    expect((await first.run()).after).toBe(`fn f() {}\n\n${module("b")}\n`);
  });
});

import { expect, test } from "vitest";
import { editAt, workspace } from "./support.ts";

test.each([
  ["a.py", "def f():\n    ‸", 0],
  ["a.py", "def f():\n‸", 0],
  ["a.py", "class A:\n    def f(\n        self,\n    ) -> int:\n\n        ‸\n    x = 1", 1],
  ["a.py", "if a:\n    ‸\nelse:\n    b()", 0],
  ["a.py", "class A:\n    def f(self):\n    ‸", undefined],
  ["a.py", 'x = """\nif a:\n    ‸\n"""', undefined],
  ["a.py", "x = {\n    ‸\n}", undefined],
  ["a.ts", "function f() {\n  if (a) { // why\n    ‸\n}", 1],
  ["a.ts", "if (a) {\n  b();\n} else {\n  ‸\n}", 2],
  ["a.ts", 'test("a (", () => {\n  ‸\n});', 0],
  ["a.ts", "class A {\n  ‸", 0],
  ["a.ts", "\uFEFFif (a) {\r\n\t‸\r\n}\r\n", 0],
  ["a.ts", "const a = {\n  ‸\n};", undefined],
  ["a.ts", "import {\n  ‸\n} from 'a';", undefined],
  ["a.ts", "/*\nif (a) {\n  ‸\n}\n*/", undefined],
  ["a.ts", "// if (a) {\n  ‸\n", undefined],
  ["a.ts", "if (a) {\n  b‸\n}", undefined],
  ["a.go", "package a\nvar a = T{\n\t‸\n}", undefined],
  ["a.rb", "class A\n  def f(a)\n    ‸\nend", 1],
  ["a.rb", "def f; end\n  ‸", undefined],
  ["a.lua", "local function f(a)\n  ‸\nend", 0],
  ["a.zig", "fn f() void {\n    ‸\n}", 0],
])("the empty block in %s %j", async (name, marked, header) => {
  const { surroundings } = await workspace();
  expect((await surroundings(name, marked)).emptyBlockHeader).toBe(header);
});

const MODULES = {
  "o.ts":
    "export const a = 1, b = 2;\nexport function c() {}\nconst d = 1, e = 2;\nexport { d as f };\nexport enum Tax {\n  Low,\n  High = 2,\n}\n",
  "star.ts": 'export * from "./o";\nexport const a = 1;\n',
  "common.js": "exports.a = 1;\n",
  "broken.ts": "export const a = 1;\nexport function ( {\n",
  "logging.py": "A = 1\n",
  "pkg/__init__.py": "",
  "pkg/tools.py": "import os.path\nRATE = 1\n@cached\ndef run():\n    local = 1\n",
  "pkg/tried.py": "A = 1\ntry:\n    import b\nexcept ImportError:\n    pass\n",
  "go.mod": "module example.com/shop\n",
  "cart/a.go": "package cart\nconst A, B = 1, 2\nvar (\n\tC int\n)\nfunc lower() {}\n",
  "cart/b.go": "package cart\ntype T struct{ F int }\nfunc (T) M() {}\nfunc New() T { return T{} }\n",
};
const O = 'import * as o from "./o";\n';
const OF_O = ["Tax", "a", "b", "c", "f"];

test.each([
  ["a.ts", `${O}o.‸`, OF_O],
  ["a.ts", `${O}function g() {\n  h(o.c‸)\n}`, OF_O],
  ["a.ts", `${O}s="😀"; o.‸`, OF_O],
  ["a.ts", `\uFEFF${O.replace("\n", "\r\n")}/* 😀😀😀😀 */\r\no.‸\r\n`, OF_O],
  ["a.ts", 'import { Tax as T } from "./o";\nlet t: T = T.‸', ["High", "Low"]],
  ["a.ts", "enum E { A, B }\nconst e = E.‸", ["A", "B"]],
  ["a.py", "from pkg import tools\ntools.‸", ["RATE", "os", "run"]],
  ["a.py", "import pkg.tools as t\nx = t.r‸", ["RATE", "os", "run"]],
  ["a.go", 'package a\nimport "example.com/shop/cart"\nfunc f() {\n\tcart.‸\n}', ["A", "B", "C", "New", "T"]],
])("all members are known in %s %j", async (name, marked, expected) => {
  const { members } = await (await workspace(MODULES)).surroundings(name, marked);
  expect(members.filter((member) => !member.startsWith("__"))).toEqual(expected);
});

test.each([
  ["a.ts", `${O}// o.‸`],
  ["a.ts", `${O}/*\n o.‸\n*/`],
  ["a.ts", `${O}f("o.‸`],
  ["a.ts", `${O}f(\`\no.‸\`)`],
  ["a.ts", `${O}x.o.‸`],
  ["a.ts", `${O}function f(o) {\n  o.‸\n}`],
  ["a.ts", 'import * as s from "./star";\ns.‸'],
  ["a.ts", 'import * as s from "./common.js";\ns.‸'],
  ["a.ts", 'import * as s from "./broken";\ns.‸'],
  ["a.ts", 'import * as o from "o";\no.‸'],
  ["a.ts", 'import o from "./o";\no.‸'],
  ["a.js", 'const o = require("./o");\no.‸'],
  ["a.ts", "enum E { A }\nnamespace E { export const b = 1; }\nE.‸"],
  ["a.py", "import logging\nlogging.‸"],
  ["a.py", "from pkg import tools\ntools.patched = 1\ntools.‸"],
  ["a.py", "from pkg import tried\ntried.‸"],
  ["a.py", "from pkg import tools\n# tools.‸"],
  ["a.go", 'package a\nimport "example.com/other/cart"\nfunc f() {\n\tcart.‸\n}'],
  ["a.go", 'package a\nimport "example.com/shop/cart"\nfunc f() {\n\tcart := cart.New()\n\tcart.‸\n}'],
])("members are in doubt in %s %j", async (name, marked) => {
  expect(await (await workspace(MODULES)).surroundings(name, marked)).toEqual({});
});

test("members follow a module's unsaved text", async () => {
  const { context, at, surroundings } = await workspace(MODULES);
  context.open(at("o.ts"), "export const only = 1;\n");
  context.edit(at("o.ts"), [editAt(1, 0, "export const typed = 2;\n")]);
  expect(await surroundings("a.ts", `${O}o.‸`)).toEqual({ members: ["only", "typed"] });
});

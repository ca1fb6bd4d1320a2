import { expect, test } from "vitest";
import { SOURCES } from "../../extension/context/context.ts";
import { editAt, textOf, workspace } from "./support.ts";

const filler = (count, name = "pad") => Array.from({ length: count }, (_, index) => `    ${name}${index}()\n`).join("");
const RECIPE = '    socket = dial_gateway("😀")\n    socket.handshake(token)\n';
const FILES = {
  "cart.py": "class Cart:\n    def add(self, item):\n        pass\n",
  "tax.py": "def rate(country):\n    return 1\n",
  "main.py": "",
  "tab.py": "",
  "notes.txt": "",
  "served.py": "def answered(a):\n    return 1\n",
  "recipe.py": `def other():\n${filler(30, "before")}${RECIPE}    socket.subscribe(channel)\n${filler(30, "after")}`,
};
const MAIN = `from cart import Cart\nfrom tax import rate\nclass Shop:\n  def run(self):\n${filler(40)}    cart = Cart()\n${RECIPE}    ‸\n`;

async function busyWorkspace(convert = (text) => text) {
  const shop = await workspace(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, convert(text)])));
  shop.context.open(shop.at("tab.py"), convert("def tabbed():\n    pass\n"));
  shop.context.open(shop.at("notes.txt"), convert("first\n"));
  shop.context.edit(shop.at("notes.txt"), [editAt(1, 0, "just typed")]);
  const definitions = [{ path: shop.at("served.py"), line: 0, column: 4 }];
  return { ...shop, ask: (more) => shop.snippets("main.py", convert(MAIN), { definitions, ...more }) };
}

test("each source gives its part, the most stable first", async () => {
  const snippets = await (await busyWorkspace()).ask({ shown: { first: 30, last: 60 } });
  expect(snippets.map(({ source, text }) => [source, text])).toEqual([
    ["tabs", "def tabbed():\n"],
    ["imports", "def rate(country):\n"],
    ["edits", "first\njust typed\n"],
    ["definitions", "class Cart:\n    def add(self, item):\n"],
    ["server", "def answered(a):\n"],
    ["similar", expect.stringContaining("from cart import Cart")],
    ["similar", expect.stringContaining(`${RECIPE}    socket.subscribe(channel)\n`)],
    ["scopes", "class Shop:\n  def run(self):\n"],
  ]);
});

test.each(SOURCES)("%s can be left out", async (source) => {
  const { ask } = await busyWorkspace();
  expect(textOf(await ask(), source)).not.toBe("");
  expect(textOf(await ask({ without: [source] }), source)).toBe("");
});

test("CRLF and a BOM change nothing", async () => {
  const clean = await (await busyWorkspace()).ask();
  const windows = await (await busyWorkspace((text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`)).ask();
  expect(windows.map(({ text }) => text)).toEqual(clean.map(({ text }) => text));
});

test.each([0, 30, 80, 150])("%i tokens are not exceeded", async (tokens) => {
  const { ask } = await busyWorkspace();
  const snippets = await ask({ tokens });
  expect(textOf(snippets).length / 3.5 + 10 * snippets.length).toBeLessThanOrEqual(tokens);
  expect(snippets.length > 0).toBe(tokens > 0);
});

test("no line comes twice, from a copy or from what the prompt holds", async () => {
  const { snippets } = await workspace({ ...FILES, "copy.py": FILES["recipe.py"] });
  const lines = textOf(await snippets("main.py", MAIN, { shown: { first: 3, last: 60 } })).split("\n");
  expect(lines).toContain("    socket.subscribe(channel)");
  expect(new Set(lines).size).toBe(lines.length);
  expect(lines.filter((line) => /pad|def run/.test(line))).toEqual([]);
});

test("typing a few letters changes no snippet", async () => {
  const { snippets } = await workspace(FILES);
  expect(await snippets("main.py", MAIN.replace("‸", "sock‸"))).toEqual(await snippets("main.py", MAIN));
});

test("one rare name outweighs several common ones", async () => {
  const common = Array.from({ length: 30 }, (_, index) => [`common${index}.txt`, `set the value\nfollower${index}\n`]);
  const { snippets } = await workspace({ ...Object.fromEntries(common), "rare.txt": "quokka\nwanted\n" });
  expect(textOf(await snippets("a.txt", "set the value quokka\n‸", { tokens: 20 }))).toBe("quokka\nwanted\n");
});

test("similar code is found in the file itself, outside the prompt", async () => {
  const { snippets } = await workspace({ "a.unknown": "" });
  const text = `${RECIPE}    wanted()\n${filler(50)}${RECIPE}    ‸`;
  expect(textOf(await snippets("a.unknown", text), "similar")).toContain("wanted()");
});

test("of rival definitions the imported one wins, then the nearest, and never another language's", async () => {
  const { snippets } = await workspace({
    "far/away/load.py": "def load(far):\n    pass\n",
    "app/near.py": "def load(near):\n    pass\n",
    "app/load.rb": "def load(ruby)\nend\n",
  });
  expect(textOf(await snippets("app/a.py", "load(‸", { without: ["similar"] }), "definitions")).toBe(
    "def load(near):\n",
  );
  const imported = await snippets("app/a.py", "from far.away.load import load as get\nget(‸", { without: ["similar"] });
  expect(textOf(imported, "definitions")).toBe("def load(far):\n");
});

test("an object brings the type that it was declared with", async () => {
  const { snippets } = await workspace(FILES);
  expect(textOf(await snippets("a.py", `def f(basket: Cart):\n${filler(40)}    basket.‸`))).toContain("def add(");
});

test("an edited place moves with the lines above it", async () => {
  const { context, at, snippets } = await workspace({ "b.txt": "" });
  context.open(at("b.txt"), filler(60));
  context.edit(at("b.txt"), [editAt(40, 0, "changed"), editAt(0, 0, "\n".repeat(30))]);
  expect(textOf(await snippets("a.py", "‸"), "edits")).toContain("changed");
});

test("a text that was never saved gets context, and gives none to others", async () => {
  const { context, snippets } = await workspace(FILES);
  context.open("Untitled-1", "pasted = Cart()\n", "python");
  const query = { path: "Untitled-1", line: 1, column: 0, shown: { first: 0, last: 1 }, tokens: 200 };
  expect(textOf(await context.snippets(query))).toContain("def add(");
  expect(textOf(await snippets("a.py", "pasted = Cart()\n‸"))).not.toContain("pasted");
});

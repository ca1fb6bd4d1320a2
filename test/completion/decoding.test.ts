import { describe, expect, test } from "vitest";
import { explainCompletion, summarize } from "../../extension/completion/explanation.ts";
import { cursorIn } from "../support/cursor.ts";
import { scriptedCompleter } from "./scripted.ts";

const knowing = (surroundings) => ({ context: { surroundings: async () => surroundings }, mayWorkAhead: () => false });

describe("in an empty block", () => {
  const blockFrom = (output, finish) => scriptedCompleter(() => ({ output, finish }), knowing({ emptyBlockHeader: 0 }));
  const unsure = (text) => ({ text, probability: 0.001 });

  test.each([
    ["ends with the block", "a()\n\n    b()\n\ndef g():\n    pass", "end", "a()\n\n    b()"],
    ["leaves the closer out", "if (a) {\n        b()\n    }\n}\n", "end", "if (a) {\n        b()\n    }"],
    ["keeps whole statements at the limit", "a()\n    b()\n    if c:\n        d(", "limit", "a()\n    b()"],
    ["stops where the model is unsure", ["a()", "\n    ", "b()", "\n    ", unsure("c"), "()"], "end", "a()\n    b()"],
    ["stops at a repeated line", "a()\n    go(1)\n    go(1)\n    go(1)\n", "limit", "a()\n    go(1)"],
    ["stops at a repeated pair", "go(1)\n    go(2)\n    go(1)\n    go(2)\n    go(1)\n", "limit", "go(1)\n    go(2)"],
    ["is moved to the editor's indentation", "  a()\n      b()\nc", "end", "a()\n    b()"],
  ])("the suggestion %s", async (_, output, finish, expected) => {
    expect((await blockFrom(output, finish).completer.suggest(cursorIn("def f():\n    ‸"))).text).toBe(expected);
  });

  test("the model is stopped at the first token outside it", async () => {
    const { completer, requests } = blockFrom(["a", "\n", "def", " g", "():"]);
    await completer.suggest(cursorIn("def f():\n    ‸"));
    expect(requests[0]).toMatchObject({ sent: 3, oneLine: false });
  });

  test("the block can be typed through, or accepted by line", async () => {
    const { completer, requests } = blockFrom("one()\n    two()\n    three()\n\nx");
    await completer.suggest(cursorIn("def f():\n    ‸"));
    expect((await completer.suggest(cursorIn("def f():\n    on‸"))).text).toBe("e()\n    two()\n    three()");
    expect((await completer.suggest(cursorIn("def f():\n    one()‸"))).text).toBe("\n    two()\n    three()");
    expect((await completer.suggest(cursorIn("def f():\n    one()\n    t‸"))).text).toBe("wo()\n    three()");
    expect(requests).toHaveLength(1);
  });

  test("a file indented with tabs gives the same prompt, and gets tabs back", async () => {
    const [spaces, tabs] = [0, 1].map(() => blockFrom("if a:\n        b()\n    c()\n\nx"));
    const clean = await spaces.completer.suggest(cursorIn("def f():\n    ‸\ndef g():\n    pass"));
    const tabbed = await tabs.completer.suggest(cursorIn("def f():\n\t‸\ndef g():\n\tpass"));
    expect(tabs.requests[0].prompt).toEqual(spaces.requests[0].prompt);
    expect([clean.text, tabbed.text]).toEqual(["if a:\n        b()\n    c()", "if a:\n\t\tb()\n\tc()"]);
  });

  test("typing through a block does not double the closer that the editor adds", async () => {
    const { completer } = blockFrom("if (a) {\n    go();\n  }\n  return 1;\n}");
    await completer.suggest(cursorIn("f() {\n  ‸\n}"));
    expect((await completer.suggest(cursorIn("f() {\n  if (a) {\n    g‸\n  }\n}"))).text).toBe("o();");
  });

  test("Go keeps its tabs", async () => {
    const { completer, requests } = blockFrom("a()\n\tb()\n}");
    expect((await completer.suggest(cursorIn("func f() {\n\t‸\n}", { path: "f.go" }))).text).toBe("a()\n\tb()");
    expect(requests[0].typed).toBe("\t");
  });
});

test("an unsure model is stopped and stays silent, unless the user asks", async () => {
  const output = [...["a", "b", "c"].map((text) => ({ text, probability: 0.1 })), "d", "\n"];
  const { completer, requests } = scriptedCompleter(() => ({ output }), knowing({}));
  expect((await completer.suggest(cursorIn("x = ‸"))).reason).toMatch(/unsure/);
  expect(requests[0].sent).toBeLessThan(4);
  expect((await completer.suggest(cursorIn("x = ‸"), { manual: true })).text).toBe("abcd");
});

describe("known members", () => {
  const members = ["read", "readAll", "write"];
  test.each([
    ["file.‸", members],
    ["x = a?.re‸", ["ad", "adAll"]],
    ["p->read‸", ["", "All"]],
    ["file.close‸", undefined],
    ["self.‸", undefined],
    ["x = self.w‸", ["rite"]],
    ["file ‸", undefined],
    ["margin: 0.‸", undefined],
  ])("hold the model at %s to %j", async (marked, names) => {
    const { completer, requests } = scriptedCompleter(() => {}, knowing({ members }));
    await completer.suggest(cursorIn(marked));
    expect(requests[0].names).toEqual(names);
  });

  test("overrule a suggestion that the user was typing through", async () => {
    const script = ({ names }) => ({ output: names ? "read()" : "e.invented()" });
    const { completer } = scriptedCompleter(script, knowing({ members }));
    await completer.suggest(cursorIn("fil‸"));
    expect((await completer.suggest(cursorIn("file.‸"))).text).toBe("read()");
  });

  test("cost a server that ignores them no second request", async () => {
    const { completer, needed } = scriptedCompleter(() => ({ output: "invented()" }), knowing({ members }));
    await completer.suggest(cursorIn("file.‸"));
    await completer.suggest(cursorIn("file.‸"));
    expect(needed()).toHaveLength(1);
  });

  test("come from the language server if it is in time", async () => {
    const { completer, requests } = scriptedCompleter(() => {}, knowing({ members }));
    const server = (answer) => ({ server: { members: () => answer, definitions: async () => [] } });
    await completer.suggest(cursorIn("a.‸", server(Promise.resolve(["served"]))));
    await completer.suggest(cursorIn("b.‸", server(new Promise(() => {}))));
    expect(requests.map(({ names }) => names)).toEqual([["served"], members]);
  });
});

test("the explanation shows each part of the prompt, and the log none", async () => {
  const snippets = async () => [{ path: "/lib.py", text: "SNIPPET\n", source: "imports" }];
  const { completer } = scriptedCompleter(() => ({ output: "OUTPUT" }), { context: { snippets } });
  const completion = await completer.suggest(cursorIn("PREFIX\nTYPED‸\nSUFFIX"));
  expect(explainCompletion(completion, 1)).toMatch(
    /OUTPUT.*TYPED.*\(imports\) from \/lib.py.*SNIPPET.*PREFIX.*SUFFIX/s,
  );
  expect(summarize(completion, 1)).not.toMatch(/[A-Z]{5}/);
});

test("a 5 MB line and a binary file are refused before anything reads them", async () => {
  const { completer, requests } = scriptedCompleter(() => {}, { context: { snippets: null, surroundings: null } });
  expect((await completer.suggest(cursorIn(`${"a.".repeat(2.5e6)}‸`))).reason).toMatch(/longer than/);
  expect((await completer.suggest(cursorIn("\x7fELF\0\0‸"))).reason).toMatch(/binary/);
  expect(requests).toEqual([]);
});

import * as fc from "fast-check";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { cursorIn } from "../support/cursor.ts";
import { folderWith } from "../support/sandbox.ts";
import { scriptedCompleter } from "./scripted.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());
const wait = (ms = 1) => vi.advanceTimersByTimeAsync(ms);

const at = (middle, more) => cursorIn(`above\n${middle}\nbelow`, more);
/** A model that writes one of `lines`: the first that agrees with what it is given. */
const writing =
  (...lines) =>
  ({ typed }) => ({ output: lines.find((line) => line.startsWith(typed))?.slice(typed.length) });
const fixedParts = ({ prompt: { files, prefix, suffix } }) => JSON.stringify([files, prefix, suffix]);
const snippet = (text) => ({ path: "other", text: `${text}\n`, source: "similar", isBest: true });

test("typing through a suggestion, with closers and a slip, asks the model only about the slip", async () => {
  const { completer, needed } = scriptedCompleter(writing("log(a, b)", "log(x)"));
  const shown = [];
  for (const line of ["l‸", "lo‸", "log(‸)", "log(x‸)", "log(‸)", "log(a‸)"]) {
    const { text, trace } = await completer.suggest(at(line));
    shown.push([text, trace.origin]);
  }
  expect(shown).toEqual([
    ["og(a, b)", "model"],
    ["g(a, b)", "cache"],
    ["a, b)", "cache"],
    [undefined, "model"],
    ["a, b)", "cache"],
    [", b)", "cache"],
  ]);
  expect(needed().map(({ typed }) => typed)).toEqual(["l", "log(x"]);
  expect(needed()[1].drafts).toEqual(["log(a, b)"]);
});

test("Enter and the closer that the editor adds below change nothing but the middle", async () => {
  const { completer, requests } = scriptedCompleter(() => {});
  for (const middle of ["if (a) {‸}", "if (a) {\n  ‸\n}", "if (a) {\n  go(‸)\n}", "if (a) {\n  go()\n}\n‸"]) {
    await completer.suggest(at(middle));
  }
  expect(new Set(requests.map(fixedParts)).size).toBe(1);
  expect(requests.at(-1).typed).toBe("if (a) {\n  go()\n}\n");
});

test.each([
  ["an edit above", "changed\nab‸\nbelow"],
  ["an edit below", "above\nab‸\nchanged"],
  ["new code below", "above\nab‸\nnew\nbelow"],
  ["a move down", "above\na\nab‸below"],
])("%s gets a new prompt, and no stale suggestion", async (_, marked) => {
  const { completer, needed } = scriptedCompleter(writing("abc"));
  await completer.suggest(at("a‸"));
  await completer.suggest(cursorIn(marked));
  expect(new Set(needed().map(fixedParts)).size).toBe(2);
});

test("a keystroke joins the request that agrees with it, and cancels the one that does not", async () => {
  const gate = Promise.withResolvers();
  const { completer, requests } = scriptedCompleter(() => ({ output: "z", gate: gate.promise }));
  const answers = ["a‸", "ab‸", "ab‸"].map((line) => completer.suggest(at(line)));
  await wait();
  expect(requests.map(({ typed, signal }) => [typed, signal.aborted])).toEqual([
    ["a", true],
    ["ab", false],
  ]);
  gate.resolve();
  const outcomes = (await Promise.all(answers)).map(({ text, reason }) => text ?? reason);
  expect(outcomes).toEqual([expect.stringMatching(/changed before the model answered/), "z", "z"]);
});

test("a suggestion does not outlast a change to the line above", async () => {
  const { completer } = scriptedCompleter(writing("foo = 1\nuse(foo)", "bar = 2\nuse(bar)"));
  for (const middle of ["foo = 1‸", "foo = 1\n‸", "bar = 2‸"]) await completer.suggest(at(middle));
  expect((await completer.suggest(at("bar = 2\n‸"))).text).toBe("use(bar)");
});

test("on battery, each new place waits for snippets of its own", async () => {
  const snippets = ({ line }) => new Promise((resolve) => setTimeout(resolve, 100, [snippet(line)]));
  const { completer, requests } = scriptedCompleter(() => {}, { context: { snippets }, mayWorkAhead: () => false });
  for (const marked of ["a‸\nb", "a\nb‸"]) await Promise.all([completer.suggest(cursorIn(marked)), wait(500)]);
  expect(requests.map(({ prompt }) => prompt.files[0].text)).toEqual(["0\n", "1\n"]);
});

test("going back to a file finds its prompt and its suggestion", async () => {
  const { completer, needed } = scriptedCompleter(writing("abc"));
  for (const path of ["one", "two", "three", "one"]) await completer.suggest(at("a‸", { path }));
  expect(needed().map(({ prompt }) => prompt.path)).toEqual(["one", "two", "three"]);
});

describe("in the gap between keys", () => {
  const favourite = [{ text: "left", probability: 0.6, runnerUp: { text: "right", probability: 0.3 } }, "()", "\n"];
  const script = ({ typed }) => ({
    output: { "go.": favourite, "go.right": "(1)\n", "go.left()\n": "stop()\n" }[typed],
  });

  test("the runner-up is decoded, and answers the keystroke that takes it", async () => {
    const { completer, needed } = scriptedCompleter(script);
    expect((await completer.suggest(at("go.‸"))).text).toBe("left()");
    await wait();
    expect((await completer.suggest(at("go.‸"))).text).toBe("left()");
    expect(await completer.suggest(at("go.r‸"))).toMatchObject({ text: "ight(1)", trace: { origin: "cache" } });
    expect(needed()).toHaveLength(1);
  });

  test("the next line is prepared, once", async () => {
    const { completer, requests, needed } = scriptedCompleter(script);
    for (const line of ["go.‸", "go.l‸", "go.left()‸"]) await completer.suggest(at(line)).then(() => wait());
    expect((await completer.suggest(at("go.left()\n‸"))).text).toBe("stop()");
    expect(needed()).toHaveLength(1);
    expect(requests.filter(({ typed }) => typed === "go.left()\n")).toHaveLength(1);
  });

  test("nothing is done on battery", async () => {
    const { completer, requests } = scriptedCompleter(script, { mayWorkAhead: () => false });
    await completer.suggest(at("go.‸"));
    completer.moved(cursorIn("‸elsewhere"));
    await wait(10_000);
    expect(requests).toHaveLength(1);
  });
});

describe("at rest", () => {
  test("new snippets are computed ahead, and keystrokes keep the old ones until that is done", async () => {
    let snippets = [snippet("old")];
    const gate = Promise.withResolvers();
    const { completer, requests, needed } = scriptedCompleter(
      ({ maxTokens }) => ({ gate: !maxTokens && gate.promise }),
      {
        context: { snippets: async () => snippets },
      },
    );
    await completer.suggest(at("a‸"));
    snippets = [snippet("new")];
    await wait(600);
    expect(requests.at(-1)).toMatchObject({ maxTokens: 0, ahead: true, prompt: { files: [{ text: "new\n" }] } });
    const prefill = requests.at(-1);

    await completer.suggest(at("ab‸"));
    expect(prefill.signal.aborted).toBe(true);
    gate.resolve();
    await wait(600);
    await completer.suggest(at("abc‸"));
    expect(needed().map(({ prompt }) => prompt.files[0].text)).toEqual(["old\n", "old\n", "new\n"]);
  });

  test("a lesser change of snippets is not worth a new prompt", async () => {
    const best = (text) => ({ ...snippet(text), isBest: true });
    const lesser = (text) => ({ ...snippet(text), isBest: false });
    let snippets = [best("a"), best("b"), lesser("c"), best("d")];
    const { completer, requests } = scriptedCompleter(() => {}, { context: { snippets: async () => snippets } });
    await completer.suggest(at("a‸"));
    snippets = [best("x"), best("c"), lesser("y"), best("d")];
    await wait(600);
    expect(requests.map(fixedParts)).toEqual([fixedParts(requests[0]), fixedParts(requests[0])]);

    snippets = [best("a"), best("z"), lesser("c"), best("d")];
    await completer.prepare(at("a‸"));
    expect(requests.at(-1).prompt.files[1].text).toBe("z\n");
  });

  test("a request by hand at a new place gets that place's snippets", async () => {
    let snippets = [snippet("old")];
    const { completer, needed } = scriptedCompleter(() => {}, { context: { snippets: async () => snippets } });
    await completer.suggest(at("a‸"));
    snippets = [snippet("new")];
    await completer.suggest(cursorIn("one\ntwo‸"), { manual: true });
    expect(needed().at(-1).prompt.files).toMatchObject([{ text: "new\n" }]);
  });

  test("a file that has become ignored is refused from the next pause on", async () => {
    const root = folderWith({ "a.py": "" });
    const place = { root, path: join(root, "a.py") };
    const { completer, requests } = scriptedCompleter(() => {});
    await completer.suggest(at("a‸", place));
    writeFileSync(join(root, ".gitignore"), "a.py");
    await completer.prepare(at("a‸", place));
    expect(await completer.suggest(at("ab‸", place))).toMatchObject({ reason: ".gitignore lists this file" });
    expect(requests).toHaveLength(1);
  });

  test("the place that the cursor has jumped to is computed ahead, but not for someone who only reads", async () => {
    const { completer, requests } = scriptedCompleter(() => {});
    const browse = async () => {
      for (let file = 0; file < 10; file++) await wait(1000, completer.moved(at("‸", { path: `file${file}` })));
    };
    await completer.suggest(at("a‸"));
    completer.moved(cursorIn("one\ntwo‸"));
    await wait(200);
    expect(requests.at(-1)).toMatchObject({ maxTokens: 0, prompt: { prefix: "one\n", typed: "two" } });

    await wait(5 * 60_000);
    await browse();
    expect(requests).toHaveLength(2);
  });
});

test("whatever is typed, deleted and waited for, the prompt is the text and a suggestion is the model's", async () => {
  const target = "ab(a)\nba\n  b(ab)\na";
  const keys = fc.array(fc.constantFrom("right", "right", "right", "a", "b", "\n", "backspace", "pause"), {
    maxLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(keys, async (pressed) => {
      const textOf = ({ prompt }) => (prompt.prefix + prompt.typed).slice("above\n".length);
      const model = (text) => (target.startsWith(text) ? target.slice(text.length) : "?");
      const { completer, needed } = scriptedCompleter((request) => ({ output: model(textOf(request)) }));
      let text = "";
      for (const key of pressed) {
        if (key === "pause") await wait(600);
        else
          text = key === "backspace" ? text.slice(0, -1) : text + (key === "right" ? (target[text.length] ?? "") : key);
        const suggestion = await completer.suggest(at(`${text}‸`));
        if (suggestion.trace.origin === "model") expect(text.startsWith(textOf(needed().at(-1)))).toBe(true);
        expect(suggestion.text?.trimStart() ?? "").toBe(model(text).split("\n")[0].trimStart());
      }
      completer.stop();
    }),
    { seed: 2, numRuns: 300 },
  );
});

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { foreignNameTest } from "../../bench/completion/accuracy/foreign-names.ts";
import { chooseTrials, cursorAt } from "../../bench/completion/accuracy/trials.ts";
import { isRight } from "../../bench/completion/clients/client.ts";
import { codeLines, readRepository, sourceFile } from "../../bench/completion/repository.ts";
import { pairedRatio, percentile } from "../../bench/completion/statistics.ts";
import { account } from "../../bench/completion/typing/accounting.ts";
import { replay } from "../../bench/completion/typing/replay.ts";
import { typingScript } from "../../bench/completion/typing/script.ts";
import { BACKSPACE, typeLines } from "../../bench/completion/typing/typist.ts";
import { Random } from "../../bench/seeded/random.ts";

const repositories = ["engine", "extension"].map(readRepository);
const blank = { path: "a.ts", lines: [""], line: 0, column: 0 };
const answer = (text: string, replaces = 0) => ({ text, replaces, computedTokens: 1 });

describe("the typing script", () => {
  const script = typingScript(repositories, 20, 1);
  const keystrokes = script.flatMap((visit) => visit.keystrokes);

  test("its edits give the text of each cursor, and in the end the files on disk", () => {
    const texts = new Map<string, string>();
    for (const { cursor, keystrokes } of script) {
      let text = texts.get(cursor.path) ?? cursor.lines.join("\n");
      expect(text).toBe(cursor.lines.join("\n"));
      expect(cursor.lines[cursor.line]!.trim()).toBe("");
      for (const { edit, cursor } of keystrokes) {
        const lineStart = text.split("\n", edit.start.line).reduce((sum, line) => sum + line.length + 1, 0);
        text = text.slice(0, lineStart + edit.start.column) + edit.text + text.slice(lineStart + edit.end.column);
        expect(text).toBe(cursor.lines.join("\n"));
      }
      texts.set(cursor.path, text);
    }
    expect(texts.size).toBeLessThan(script.length);
    for (const [path, text] of texts) expect(text).toBe(readFileSync(path, "utf8").replaceAll("\r\n", "\n"));
  });

  test("follows from its seed, and has slips, line breaks and a human pace", () => {
    const keys = (seed: number) =>
      typingScript(repositories, 3, seed).flatMap((visit) => visit.keystrokes.map(({ key, gapMs }) => [key, gapMs]));
    expect(keys(1)).toEqual(keys(1));
    expect(keys(1)).not.toEqual(keys(2));
    expect(keystrokes.map(({ key }) => key)).toEqual(expect.arrayContaining([BACKSPACE, "\n"]));
    const gaps = keystrokes.map(({ gapMs }) => gapMs);
    expect(Math.abs(percentile(gaps, 50) - 170)).toBeLessThan(20);
  });

  test("closes the pairs that end on the line, and types over their closers", () => {
    const shown = typeLines(blank, ['F("(") {', "  1"], new Random(1)).map(({ cursor: { lines, line, column } }) =>
      [lines[line]!.slice(0, column), lines[line]!.slice(column)].join("|"),
    );
    expect(shown.join("  ")).toBe('F|  F(|)  F("|")  F("(|")  F("("|)  F("(")|  F("(") |  F("(") {|    |    1|');
  });
});

describe("accounting", () => {
  /** Types ABCDE, a key every 100 ms. Each reply is a time and a text. */
  const accounted = (...replies: ([number, string] | undefined)[]) =>
    account(
      typeLines(blank, ["ABCDE"], new Random(1)).map((keystroke, index) => ({
        keystroke,
        pressedAt: 100 * index,
        answer: replies[index] && { ...answer(replies[index][1]), at: replies[index][0] },
      })),
    );

  test("a hit follows the suggestion on the screen, and any other key is a miss however soon it is answered", () => {
    const samples = accounted([10, "BX"], [101, "X"], [201, "DE"], [301, ""], [401, ""]);
    expect(samples.map(({ isHit }) => isHit)).toEqual([false, true, false, true, false]);
    expect(samples.map(({ isRight }) => isRight)).toEqual([false, false, true, false, false]);
    expect(samples.map(({ line }) => line).slice(-2)).toEqual(["unfinished", "complete"]);
  });

  test("a cancelled keystroke waits for a later one's answer, and a late answer is never shown", () => {
    const samples = accounted(undefined, undefined, [350, "DE"], undefined, [450, ""]);
    expect(samples.map(({ latencyMs }) => latencyMs)).toEqual([350, 250, 150, 150, 50]);
    expect(samples.map(({ isInTime }) => isInTime)).toEqual([false, false, false, false, true]);
    expect(samples.some(({ isHit, isShown, isRight }) => isHit || isShown || isRight)).toBe(false);
  });

  test("a replay cancels at each key, waits for the last answer, and reports a failure", async () => {
    const keystrokes = typeLines(blank, ["AB"], new Random(1)).map((keystroke) => ({ ...keystroke, gapMs: 0 }));
    const visit = { cursor: blank, keystrokes };
    const slow = async (_: unknown, signal: AbortSignal) => {
      await new Promise((resolve) => setTimeout(resolve, 200));
      signal.throwIfAborted();
      return answer("C");
    };
    const exchanges = await replay(visit, { moved() {}, suggest: slow });
    expect(exchanges.map(({ answer }) => answer?.text)).toEqual([undefined, "C"]);
    await expect(replay(visit, { moved() {}, suggest: () => Promise.reject(new Error("down")) })).rejects.toThrow(
      "down",
    );
  });

  test("a suggestion is right by the first line that accepting it leaves", () => {
    const cursor = { ...blank, lines: ["f()"], column: 2 };
    expect(isRight(cursor, answer("a);\nmore", 1), "f(a);")).toBe(true);
    expect(isRight(cursor, answer("a"), "f(a)")).toBe(true);
    expect(isRight(cursor, answer("a)"), "f(a)")).toBe(false);
    expect(isRight(cursor, answer(""), "f()")).toBe(false);
  });
});

describe("samples for accuracy", () => {
  const library = sourceFile("/r", "a.py", "def render(page):\n    pass\ndef title():\n    pass\n");
  const user = sourceFile("/r", "b.py", '"""\nrender it\n"""\n# render\ntitle = 1\nrender(title)\nprint("render")\n');

  test("leave out comments and prose", () => expect(codeLines(user)).toEqual([4, 5, 6]));

  test("a name is foreign until it is typed in full, unless it is quoted or this file defines it too", () => {
    const isForeign = foreignNameTest([library, user]);
    expect([0, 5, 6].map((column) => isForeign(user, 5, column))).toEqual([true, true, false]);
    expect([isForeign(user, 6, 0), isForeign(library, 0, 0)]).toEqual([false, false]);
  });

  test("extra lines leave the unbiased ones as they were, and no cursor sees its answer", () => {
    const trials = chooseTrials(repositories[0]!, 5, 5, 1);
    expect(trials.filter(({ isExtra }) => !isExtra)).toEqual(chooseTrials(repositories[0]!, 5, 0, 1));
    for (const trial of trials) {
      expect(new Set(trial.cursors.map(({ column }) => column)).size).toBe(3);
      if (trial.isExtra) expect(trial.cursors[0]!.usesForeignName).toBe(true);
      for (const { column } of trial.cursors) expect(cursorAt(trial, column).lines[trial.line]).toHaveLength(column);
    }
  });
});

describe("statistics", () => {
  test("percentiles are by nearest rank", () => {
    const values = Array.from({ length: 20 }, (_, index) => 20 - index);
    expect([percentile(values, 50), percentile(values, 95), percentile([], 50)]).toEqual([10, 19, NaN]);
  });

  test("the bootstrap keeps pairs together, and narrows with more of them", () => {
    const pairs = (count: number, ours: (index: number) => number) =>
      Array.from({ length: count }, (_, index): [number, number] => [ours(index), index % 2]);
    expect(pairedRatio(pairs(40, (index) => 2 * (index % 2)))).toEqual({ value: 2, low: 2, high: 2 });
    const [few, many] = [40, 400].map((count) => pairedRatio(pairs(count, () => 1)));
    const ascending = [few!.low, many!.low, 2, many!.high, few!.high];
    expect([...new Set(ascending)].sort((a, b) => a - b)).toEqual(ascending);
  });
});

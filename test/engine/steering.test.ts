import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BatchCost } from "../../engine/decode/batch-cost.ts";
import { Constraint } from "../../engine/decode/constraint.ts";
import { TextIndex } from "../../engine/decode/text-index.ts";
import { TokenTable } from "../../engine/decode/token-table.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { toBytes } from "../../engine/text/vocabulary.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { hole, reciting, scriptedModel, type Script } from "../support/scripted-model.ts";
import { randomPrompt } from "../support/tiny-model.ts";
import { testTyping } from "../support/typing-properties.ts";

const tokenizer = new Tokenizer((await ModelFile.open(STARTER_GGUF)).vocabulary);
const eos = tokenizer.vocabulary.eos!;
const knowing = (text: string, script?: Script) =>
  scriptedModel(tokenizer, { prefer: reciting(tokenizer.encode(text)), ...script });
const idOf = (text: string) => tokenizer.encode(text)[0];

describe("typing", () => testTyping(tokenizer, ["prefix-only"]));

describe("drafts", () => {
  const LINE = "const total = items.reduce((sum, item) => sum + item.price, 0);\n";
  const START = "// Adds up the prices.\n";

  test("a line that the prompt has takes a few steps, from inside a word", async () => {
    const { request } = knowing(LINE + START + LINE);
    await request({ prompt: hole({ prefix: LINE + START }), maxTokens: 0 });
    const result = await request({ prompt: hole({ prefix: LINE + START, typed: LINE.slice(0, 23) }), oneLine: true });
    expect(result).toMatchObject({ text: LINE.slice(23), finish: "line" });
    expect(result.outputs.length).toBeGreaterThan(12);
    expect(result.steps).toBeLessThanOrEqual(4);
  });

  test("the tail of a suggestion that missed is picked up after a short match", async () => {
    const prompt = hole({ prefix: START, typed: "const t" });
    const run = (drafts: string[]) => knowing(START + LINE).request({ prompt, drafts, oneLine: true });
    const [plain, drafted] = [await run([]), await run(["cost = items.reduce((sum, item) => sum + item.price, 0);\n"])];
    expect(drafted.outputs).toEqual(plain.outputs.map((output) => ({ ...output, usage: expect.anything() })));
    expect(drafted.steps).toBeLessThan(plain.steps / 3);
  });

  test("nothing is run past the end of the line, the limit or the context", async () => {
    const prompt = hole({ prefix: LINE.repeat(2) });
    const end = ({ steps }: ReturnType<typeof knowing>) =>
      Math.max(...steps.map((step) => step.position + step.tokens.length));
    const length = tokenizer.encode(LINE).length;
    const [line, limit] = [knowing(LINE.repeat(9)), knowing(LINE.repeat(9))];
    await line.request({ prompt, oneLine: true });
    expect(end(line)).toBe(3 * length - 1);
    const { promptTokens } = await limit.request({ prompt, maxTokens: 5 });
    expect(end(limit)).toBe(promptTokens + 4);
    const full = await knowing(LINE.repeat(9), { context: 64 }).request({ prompt: LINE.repeat(2) });
    expect(full.outputs).toHaveLength(64 - 2 * length + 1);
  });

  test("a text prompt gains from its own output, and reports no odds", async () => {
    const { text, steps, outputs } = await knowing(START + LINE.repeat(6)).request({ prompt: START, maxTokens: 999 });
    expect(text).toBe(LINE.repeat(6));
    expect(steps).toBeLessThan(outputs.length / 3);
    expect(Object.keys(outputs[0])).toEqual(["id", "text"]);
  });

  test.each([0.05, 0.3, 1])("fresh text costs no more than single steps when a position costs %f", async (price) => {
    // A few words in a random order, so that there is always a match, and it is seldom right.
    const words = " a b c d e f g h".match(/ ./g)!;
    const text = randomPrompt(1, 600)
      .map((draw) => words[draw % words.length])
      .join("");
    const { cost, outputs } = await knowing(START + text, { price }).request({ prompt: START, maxTokens: 600 });
    expect(outputs).toHaveLength(600);
    expect(cost).toBeLessThan(1.03 * 600);
  });

  test("drafts are longer where positions are cheap", async () => {
    const text = Array.from({ length: 30 }, (_, i) => `total += weight(items[${(i * 7) % 10}], "${i}");\n`).join("");
    const run = async (price: number) => {
      const { request, steps } = knowing(START + text, { price });
      expect((await request({ prompt: START, maxTokens: 999 })).text).toBe(text);
      return steps.flatMap((step) => step.tokens).length / steps.length;
    };
    expect(await run(0.02)).toBeGreaterThan(2 * (await run(0.7)));
  });

  test("a long copy with one change goes in whole tiles, and few of their positions are wasted", async () => {
    const lines = Array.from({ length: 200 }, (_, i) => `total += weight(items[${i * 7}], "${i}");\n`);
    const text = lines.with(100, "console.log(total);\n").join("");
    const { request, steps } = knowing(START + text, { price: 0.3, context: 8192 });
    const { outputs, ...result } = await request({ prompt: START, drafts: [lines.join("")], maxTokens: 8000 });
    expect(result.text).toBe(text);
    expect(result.steps).toBeLessThan(outputs.length / 30);
    expect(steps.flatMap((step) => step.tokens).length).toBeLessThan(1.05 * outputs.length);
  });

  test("a sure draft is given up where a batch costs more than its steps, and tried again later", () => {
    const cost = new BatchCost();
    cost.record(1, 10);
    cost.record(2, 25);
    expect(cost.draftLength(1, [0.99])).toBe(0);
    for (let step = 0; step < 200; step++) cost.record(1, 10);
    expect(cost.draftLength(1, [0.99])).toBe(1);
  });

  test("healed tokens that the sequence holds are written again in one step", async () => {
    // An unnatural split, which only the sequence can know of.
    const tokens = [...tokenizer.encode("x ="), ...[" re", "t", "u", "rn"].map(idOf)];
    const { request } = scriptedModel(tokenizer, { prefer: reciting(tokens) });
    await request({ prompt: hole({ prefix: "x =", typed: " re" }) });
    expect(await request({ prompt: hole({ prefix: "x =", typed: " retu" }) })).toMatchObject({ text: "rn", steps: 1 });
  });

  test("an index that was cut back answers as a new one does", async () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "abab"), size: "medium" });
    const property = fc.property(text, text, text, text, (kept, cut, added, tail) => {
      const [reused, fresh] = [new TextIndex(), new TextIndex()];
      reused.append(kept + cut);
      reused.cutBack(kept.length);
      reused.append(added);
      fresh.append(kept + added);
      expect(reused.find(tail, 20)).toEqual(fresh.find(tail, 20));
    });
    await fc.assert(property, { seed: 1 });
  });

  test("a distant long match beats thousands of recent short ones", () => {
    const index = new TextIndex();
    index.append(`the rare call(here)${" call(other)".repeat(5000)}`);
    expect(index.find("and the rare call(", 5)?.continuation).toBe("here)");
  });
});

describe("names", () => {
  const table = new TokenTable(tokenizer);
  const prompt = hole({ prefix: "x = user", typed: ".na" });

  test("a mask has exactly the tokens that lead to a name and its end", async () => {
    const name = fc.string({ unit: fc.constantFrom("a", "re", "s", "_", "-", "é", "1", "ing"), maxLength: 3 });
    const all = [...tokenizer.vocabulary.pieces.keys()];
    const property = fc.property(fc.constantFrom("", ".", " re"), fc.array(name, { minLength: 1 }), (owed, names) => {
      const targets = names.map((each) => owed + toBytes(each));
      const leads = (bytes: string) =>
        targets.some(
          (each) => each.startsWith(bytes) || (bytes.startsWith(each) && /[^\w\x80-\xff]/.test(bytes[each.length])),
        );
      const expected = all.filter((id) =>
        table.bytes(id) === undefined ? targets.includes("") : leads(table.bytes(id)!),
      );
      const constraint = Constraint.of(table, owed, names);
      expect(constraint.mask()!.sort().join()).toBe(expected.join());
      expect(all.filter((id) => table.bytes(id) && constraint.after(table.bytes(id)!)).join()).toBe(
        expected.filter((id) => table.bytes(id)).join(),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test.each([
    [["me", "tion"], "me("],
    [["tion"], "tion("],
    [["mes"], "mes("],
    [[""], "("],
    [[], "mespace"],
  ])("among %j, the model writes %j", async (names, expected) => {
    const after: Record<string, string[]> = { "": ["."], ".": ["namespace", "name", "nation", "na"], ".namespace": [] };
    const prefer = (context: number[]) => {
      const written = context
        .map((id) => tokenizer.bytes(id))
        .join("")
        .slice("x = user".length);
      if (written.endsWith("(")) return [eos];
      return (after[written] ?? (written === ".name" ? ["s", "("] : ["("])).map(idOf);
    };
    expect((await scriptedModel(tokenizer, { prefer }).request({ prompt, names })).text).toBe(expected);
  });

  test("the last of thousands of names is drafted whole", async () => {
    const names = [...Array.from({ length: 3000 }, (_, i) => `tive${i}`), "me_of_the_first_known_owner"];
    const { text, steps, outputs } = await knowing("x = user.name_of_the_first_known_owner").request({ prompt, names });
    expect(text).toBe(names.at(-1));
    expect(outputs.length).toBeGreaterThan(10);
    expect(steps).toBeLessThanOrEqual(3);
  });

  test("a name that the vocabulary cannot spell is passed over", async () => {
    expect(tokenizer.encode("\x04")).toEqual([]);
    expect((await scriptedModel(tokenizer).request({ prompt, names: ["\x04", "me"] })).text).toBe("me");
  });
});

test.each([
  ["leaves out healed bytes", " re", idOf(" result"), "sult"],
  ["is left out if it only repeats healed bytes", " re", idOf(" r"), undefined],
  ["is a line break if it ends the hole", "", eos, "\n"],
  ["is left out if it is part of a character", "", idOf("\u{20bb7}"), undefined],
])("a runner-up %s", async (_, typed, second, text) => {
  const { request } = scriptedModel(tokenizer, { prefer: () => [idOf(" return"), second] });
  const { outputs } = await request({ prompt: hole({ prefix: "x", typed }), maxTokens: 1 });
  expect(outputs).toMatchObject([{ probability: 0.5, runnerUp: text && { text, probability: 0.25 } }]);
});

describe("working ahead", () => {
  const lines = (name: string, count = 60) => Array.from({ length: count }, (_, i) => `${name} = ${i}\n`).join("");
  const current = hole({ prefix: lines("a", 150), typed: "x" });
  const next = hole({ prefix: lines("a", 100) + lines("b"), typed: "x" });
  const prefill = { maxTokens: 0, ahead: true };

  test("a prefill leaves one token to compute, and costs nothing a second time", async () => {
    const { request } = scriptedModel(tokenizer);
    expect(await request({ prompt: current, ...prefill })).toMatchObject({ finish: "limit", outputs: [] });
    expect(await request({ prompt: current, ...prefill })).toMatchObject({ computedTokens: 0, steps: 0 });
    expect((await request({ prompt: current })).computedTokens).toBe(1);
  });

  test("a prompt's last few tokens get no step of their own, unless nobody waits", async () => {
    const sizes = async (ahead: boolean) => {
      const { request, steps } = scriptedModel(tokenizer, { stepMs: 60 });
      await request({ prompt: " a".repeat(130), maxTokens: 0, ahead });
      return steps.map((step) => step.tokens.length);
    };
    expect(await sizes(false)).toEqual([64, 66]);
    expect(Math.max(...(await sizes(true)))).toBe(16);
  });

  test("a new prompt spares the one in use, until the client switches", async () => {
    const { request } = scriptedModel(tokenizer, { sequences: 2 });
    await request({ prompt: current });
    await request({ prompt: next, ...prefill });
    expect((await request({ prompt: current })).computedTokens).toBe(1);
    expect((await request({ prompt: next })).computedTokens).toBe(1);
    await request({ prompt: hole({ prefix: lines("c") }), ...prefill });
    expect((await request({ prompt: next })).computedTokens).toBe(1);
  });

  test("another ending uses the sequence in use, however long the last suggestion was", async () => {
    const { request } = scriptedModel(tokenizer, { prefer: () => [idOf("x")] });
    await request({ prompt: current, maxTokens: 200 });
    expect((await request({ prompt: { ...current, typed: "y = 1" }, ahead: true })).computedTokens).toBeLessThan(5);
  });

  test("it is refused when a chat holds the only other sequence", async () => {
    const { request, steps } = scriptedModel(tokenizer, { sequences: 2, stepMs: 100 });
    await request({ prompt: current });
    const [before, chat] = [steps.length, request({ prompt: lines("chat") })];
    while (steps.length === before) await Promise.resolve();
    await expect(request({ prompt: next, ...prefill })).rejects.toThrow("No cache is free");
    await chat;
    expect((await request({ prompt: current })).computedTokens).toBe(1);
  });

  test("steps are short, and a request behind a cancelled prefill goes on where it stopped", async () => {
    const cancel = new AbortController();
    const onStep = () => steps.length === 4 && cancel.abort();
    const { request, steps } = scriptedModel(tokenizer, { stepMs: 4, price: 0.1, onStep });
    const [ahead, real] = [request({ prompt: current, ...prefill }, cancel.signal), request({ prompt: current })];
    await expect(ahead).rejects.toMatchObject({ name: "AbortError" });
    const { promptTokens, computedTokens } = await real;
    expect(steps.slice(0, 4).map(({ tokens }) => tokens.length)).toEqual([16, 16, 16, 16]);
    expect(promptTokens - computedTokens).toBe(64);
    expect(steps[5].tokens.length).toBeGreaterThan(32);
  });

  test("going back to any of four files is free", async () => {
    const { request } = scriptedModel(tokenizer);
    const prompts = [..."abcd"].map((name) => hole({ prefix: lines(name) }));
    for (const prompt of prompts) await request({ prompt });
    for (const prompt of prompts) expect((await request({ prompt })).computedTokens).toBe(1);
  });
});

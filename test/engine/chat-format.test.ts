import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ModelFile } from "../../engine/store/model-file.ts";
import { readCalls } from "../../engine/text/chat/call-text.ts";
import { ChatPrompts } from "../../engine/text/chat/chat-prompts.ts";
import { Prose } from "../../engine/text/chat/prose.ts";
import { pythonJson } from "../../engine/text/chat/python-json.ts";
import type { Message } from "../../engine/text/conversation.ts";
import { shown, testConversations, withTemplate } from "../support/chat-golden.ts";
import { testReplies, TOOLS } from "../support/chat-properties.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { SEEDED } from "../support/tokenizer-properties.ts";

const starter = await ModelFile.open(STARTER_GGUF);
// A store that was filled before templates were kept has none. This one gives the same default as SmolLM2's own.
const SYSTEM = "<|im_start|>system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face<|im_end|>";
const tokenizer = withTemplate(starter, `{% if messages[0].role != 'system' %}${SYSTEM}{% endif %}`);
const user = (text: string): Message => ({ role: "user", text });

describe("SmolLM2", () => {
  testConversations("smollm2", tokenizer);
  testReplies(tokenizer, {});

  test.each([
    ["no template", undefined, 0],
    ["a broken template", "<|im_start|>{% if", 1],
    ["a template that never ends", `{% for a in range(9999) %}`.repeat(3) + `{% endfor %}`.repeat(3) + SYSTEM, 1],
  ])("with %s it chats without a default system prompt", (_, template, warnings) => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const prompt = new ChatPrompts(withTemplate(starter, template)).encode({ messages: [user("Hi")] });
    expect(shown(tokenizer, prompt)).toBe("«<|im_start|>»user\nHi«<|im_end|>»\n«<|im_start|>»assistant\n");
    expect(warn).toHaveBeenCalledTimes(warnings);
  });

  test("a turn encodes only its new text, however long the conversation", () => {
    const prompts = new ChatPrompts(tokenizer);
    const messages = Array.from({ length: 200 }, (_, i): Message[] => [
      user(`Question ${i}. ${"Some more words. ".repeat(200)}`),
      { role: "assistant", text: `Answer ${i}.` },
    ]).flat();
    prompts.encode({ messages: messages.slice(0, -1) });
    const encode = vi.spyOn(tokenizer, "encode");
    onTestFinished(() => encode.mockRestore());
    prompts.encode({ messages: [...messages, user("And now?")] });
    expect(encode.mock.calls.map(([text]) => text)).toEqual(["assistant\nAnswer 199.", "user\nAnd now?"]);
  });
});

describe("a conversation is refused", () => {
  const calling = (...ids: string[]): Message => ({
    role: "assistant",
    text: "",
    calls: ids.map((id) => ({ id, name: "run", arguments: "{}" })),
  });
  const result = (callId: string): Message => ({ role: "tool", callId, text: "" });
  const [go, said] = [user("Go"), { role: "assistant", text: "Done" }];

  test.each([
    ["with no message", [], [], /nothing to reply to/],
    ["that ends with a reply", [go, said], [], /nothing to reply to/],
    ["with a result and no call", [go, said, result("a")], [], /^Message 3 is a result for "a"/],
    ["with two results for a call", [go, calling("a"), result("a"), result("a")], [], /^Message 4 is a result/],
    ["with a call and no result", [go, calling("a", "b"), result("a")], [], /call "b" has no result/],
    ["with a result that comes late", [go, calling("a"), go, result("a")], [], /call "a" has no result/],
    ["with two calls of one id", [go, calling("a", "a"), result("a")], [], /^Message 2 has a call without an id/],
    ["with a late system message", [go, said, { role: "system", text: "" }, go], [], /^Message 3 is a system/],
    ["with a tool's name that has a space", [go], [{ ...TOOLS[0], name: "a b" }], /named "a b"/],
    ["with two tools of one name", [go], [...TOOLS, ...TOOLS], /Two tools are named run/],
    ["with tools that the model cannot call", [go], TOOLS, /no format for tools. Choose/],
    ["with results that the model cannot read", [go, calling("a"), result("a")], [], /no format for tools/],
  ])("%s", (_, messages, tools, error) => {
    expect(() => new ChatPrompts(tokenizer).encode({ messages, tools })).toThrow(error);
  });
});

describe("JSON", () => {
  test("keeps its meaning when written as Python does", async () => {
    await fc.assert(
      fc.property(fc.json({ stringUnit: "binary" }), (json) => {
        expect(JSON.parse(pythonJson(json))).toEqual(JSON.parse(json));
      }),
      SEEDED,
    );
  });

  test.each([
    ["unclosed quotes", '"' + '\\"'.repeat(1e6)],
    ["deep nesting", "[".repeat(1e5) + "]".repeat(1e5)],
  ])("with megabytes of %s is taken as text", (_, text) => {
    expect(pythonJson(text) === JSON.stringify(text)).toBe(true);
    expect(readCalls(text).calls.map(({ name }) => name)).toEqual([""]);
  });

  test("gives a call's arguments as written, in any order of its keys", async () => {
    const values = fc.dictionary(fc.constantFrom("name", "arguments", "id", "}", '"'), fc.jsonValue());
    const calls = fc.array(fc.tuple(values, fc.nat(2), fc.boolean()), { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.property(calls, (drawn) => {
        const expected = drawn.map(([value, indent]) => ({
          name: "f",
          arguments: JSON.stringify(value, null, indent),
        }));
        const objects = expected.map(({ arguments: written }, i) =>
          drawn[i][2] ? `{"name":"f","arguments":${written}}` : `{ "arguments" : ${written} , "name": "f" }`,
        );
        expect(readCalls(`[${objects.join(" ,\n")}]\nThere.`)).toEqual({ calls: expected, rest: "\nThere." });
      }),
      SEEDED,
    );
  });

  test.each([
    ['run{"a": 1}', [["run", '{"a": 1}']]],
    ['{"name": "run", "arguments": "{\\"a\\": 1}"}', [["run", '{"a": 1}']]],
    ['[{"name": "a", "arguments": {}}', [["a", "{}"]]],
    [
      '[{"name": "a", "arguments": {}}, {"name": "b", "arguments": {x}}]',
      [
        ["a", "{}"],
        ["b", "{x}"],
      ],
    ],
    ["I will run it.", [["", "I will run it."]]],
    ['{"tool": "run"}', [["", '{"tool": "run"}']]],
  ])("the call %s is understood as far as it can be", (written, expected) => {
    expect(readCalls(written).calls.map((call) => [call.name, call.arguments])).toEqual(expected);
  });

  test("whatever follows a call's token gives a call", async () => {
    const fragments = fc.constantFrom(...'{ } [ ] , : " \\ 1 null "name" "arguments" "f" {"name":"f"'.split(" "), " ");
    await fc.assert(
      fc.property(fc.array(fragments), (each) => readCalls(each.join("")).calls.length > 0),
      { seed: 1, numRuns: 5000 },
    );
  });
});

test.each([
  ["<think>\na < b\n\n</think>\n\nYes.", "a < b\n", "Yes."],
  [" <think>a</think>b <think>c</think>", "a", "b <think>c</think>"],
  ["<think>\n</think>\nb", "", "b"],
  ["<think>a </thin", "a </thin", ""],
  ["<thinking>a", "", "<thinking>a"],
  ["\n<thi", "", "\n<thi"],
  ["Use <think>a</think>", "", "Use <think>a</think>"],
])("%j has the same reasoning and text in any split", async (reply, reasoning, text) => {
  await fc.assert(
    fc.property(fc.array(fc.nat(reply.length)), (offsets) => {
      const prose = new Prose(false);
      const cuts = [0, ...offsets.sort((a, b) => a - b)];
      const parts = [...cuts.flatMap((cut, i) => prose.push(reply.slice(cut, cuts[i + 1]))), ...prose.flush()];
      const all = (kind: string) => parts.map((part) => (part.kind === kind ? part.text : "")).join("");
      expect([all("reasoning"), all("text")]).toEqual([reasoning, text]);
    }),
    SEEDED,
  );
});

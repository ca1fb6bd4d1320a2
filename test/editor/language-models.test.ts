// What VS Code's API cannot be made to show with the starter model: tools, reasoning, system messages and its cancel.
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import * as vscode from "vscode";
import { chat } from "../../engine/service/chat.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { checkConversation } from "../../engine/text/chat/check.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { TokenType } from "../../engine/text/vocabulary.ts";
import { LanguageModels } from "../../extension/editor/language-models/language-models.ts";
import { conversationOf } from "../../extension/editor/language-models/messages.ts";
import { offeredModels } from "../../extension/editor/language-models/offered-models.ts";
import { RunningReplies } from "../../extension/editor/language-models/running-replies.ts";
import { mockHub } from "../support/mock-hub.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { engineIn, folderWith } from "../support/sandbox.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

vi.mock("vscode", () => {
  const withFields = (...names) =>
    class {
      constructor(...values) {
        names.forEach((name, i) => (this[name] = values[i]));
      }
    };
  return {
    LanguageModelTextPart: withFields("value"),
    LanguageModelPromptTsxPart: withFields("value"),
    LanguageModelDataPart: withFields("data", "mimeType"),
    LanguageModelToolCallPart: withFields("callId", "name", "input"),
    LanguageModelToolResultPart: withFields("callId", "content"),
    LanguageModelChatMessageRole: { User: 1, Assistant: 2 },
    LanguageModelChatToolMode: { Auto: 1, Required: 2 },
    CancellationError: class extends Error {},
    EventEmitter: class {},
    StatusBarAlignment: {},
    window: { createStatusBarItem: () => ({ show() {}, hide() {} }) },
  };
});

const parts = (content) => content.map((it) => (typeof it === "string" ? new vscode.LanguageModelTextPart(it) : it));
const [user, assistant, system] = [1, 2, 3].map((role) => (...content) => ({ role, content: parts(content) }));
const call = (id, input = {}) => new vscode.LanguageModelToolCallPart(id, "run", input);
const result = (id, ...content) => new vscode.LanguageModelToolResultPart(id, parts(content));
const data = (mimeType, text = "") => new vscode.LanguageModelDataPart(Buffer.from(text), mimeType);

describe("VS Code's messages", () => {
  const brief = (...given) => conversationOf(given).map(({ role, text }) => `${role}: ${text}`);

  test("of one role are joined, and a late system message is the user's", () => {
    const given = [system("A"), system("B"), user("c", "d"), assistant(), user("e"), assistant("f"), assistant("g")];
    expect(brief(...given, system("H"), user("i"))).toEqual([
      "system: A\n\nB",
      "user: cd\n\ne",
      "assistant: f\n\ng",
      "user: H\n\ni",
    ]);
  });

  test("have a result for each call, before the user's words", () => {
    const replies = [assistant(call("call_1")), assistant(call("toolu_2"), call("3"))];
    expect(
      brief(user("Go"), ...replies, user("Stop", result("toolu_2", "two")), user(result("call_1", "one"))),
    ).toEqual([...["user: Go", "assistant: ", "tool: one", "tool: two", "tool: It was not run.", "user: Stop"]]);
    expect(() => brief(user("Go"), assistant("No"), user(result("a")))).toThrow(/answers no call/);
  });

  test("may hold text as data or as prompt-tsx, and no picture", () => {
    const node = { children: [{ text: "a" }, { children: [{ text: "b", lineBreakBefore: true }] }] };
    const found = result("a", new vscode.LanguageModelPromptTsxPart({ node }), data("image/png"));
    const asking = user(data("application/json", '"é"'), data("cache_control", "ephemeral"));
    expect(brief(asking, assistant({ thinking: "Hm" }, call("a")), user(found))).toEqual([
      'user: "é"',
      "assistant: ",
      "tool: a\nb\n(Left out: image/png data. You can read only text.)",
    ]);
    expect(() => brief(user("See", data("image/png")))).toThrow(/only text, and a message has image\/png/);
    expect(() => brief(user(call("a")))).toThrow(/a part that is not text/);
  });

  test("give what the engine accepts, and a longer chat starts as the shorter one did", async () => {
    const said = fc.tuple(fc.constantFrom(user, assistant, system), fc.string()).map(([as, text]) => [as(text)]);
    const calls = fc
      .tuple(fc.uniqueArray(fc.string(), { minLength: 1 }), fc.nat(3))
      .map(([ids, answered]) => [
        ...ids.map((id) => assistant(call(id))),
        user(...ids.slice(0, answered).map((id) => result(id, "done")), "And?"),
      ]);
    await fc.assert(
      fc.property(fc.array(fc.oneof(said, calls)), (groups) => {
        const given = [...groups.flat(), user("Go")];
        const messages = conversationOf(given);
        checkConversation({ messages });
        for (const { callId = "123456789" } of messages) expect(callId).toMatch(/^[A-Za-z0-9]{9}$/);
        expect(conversationOf([...given, assistant("Yes"), user("More")]).slice(0, -2)).toEqual(messages);
      }),
      { seed: 1 },
    );
  });
});

const { vocabulary } = await ModelFile.open(STARTER_GGUF);
const TAGS = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"];
/** The starter's, with Qwen's tokens for tools. */
const tokenizer = new Tokenizer({
  ...vocabulary,
  pieces: [...vocabulary.pieces, ...TAGS],
  types: [...vocabulary.types, ...TAGS.map(() => TokenType.control)],
});
const spelled = (tokens) => tokens.map((id) => tokenizer.bytes(id) ?? tokenizer.vocabulary.pieces[id]).join("");
const calling = (name, json) => `<tool_call>\n{"name": "${name}", "arguments": ${json}}\n</tool_call>`;
const tools = [{ name: "run", description: "Runs a command." }];

/** The provider over the real chat service and decoder, whose model writes `replies` in turn, a character to a token. */
function providerWriting(...replies) {
  let [script, promptLength] = [[], undefined];
  const model = scriptedModel(tokenizer, {
    prefer: (context) => [script[context.length - promptLength] ?? vocabulary.eos],
  });
  const turns = [];
  const generate = model.decoder.generate.bind(model.decoder);
  model.decoder.generate = async (job) => {
    const pieces = replies.shift().match(/<\/?tool_call>|[^]/g);
    script = pieces.flatMap((piece) => tokenizer.marker(piece) ?? tokenizer.encode(piece));
    promptLength = job.prompt.length;
    const turn = { prompt: spelled(job.prompt) };
    turns.push(turn);
    const usage = await generate(job);
    turn.computed = spelled(job.prompt.slice(-usage.computedTokens));
    return usage;
  };
  const engine = {
    provider: () => ({ chat: (request, onPart, signal) => chat({ ...model, tokenizer }, request, signal, onPart) }),
  };
  const provider = new LanguageModels(engine, new RunningReplies(), { info() {} });

  async function ask(messages, options = {}, { cancelAfter, got = [] } = {}) {
    let cancel;
    const token = { onCancellationRequested: (listener) => ((cancel = listener), { dispose() {} }) };
    const progress = { report: (part) => got.push(part) === cancelAfter && cancel() };
    const about = { id: "scripted", maxOutputTokens: 500 };
    await provider.provideLanguageModelChatResponse(about, messages, { tools, ...options }, progress, token);
    const calls = got.filter((part) => part instanceof vscode.LanguageModelToolCallPart);
    return { text: got.map(({ value = "" }) => value).join(""), calls, message: assistant(...got) };
  }
  return { ask, turns };
}
const onlyResult =
  /^<\|im_end\|>\n<\|im_start\|>user\n<tool_response>\ndone\n<\/tool_response><\|im_end\|>\n<\|im_start\|>assistant\n$/;

describe("a reply", () => {
  test("gives its text and calls, and the next turn finds its reasoning and its spacing in the cache", async () => {
    const { ask, turns } = providerWriting(`<think>\nHm\n</think>\nSure\n${calling("run", '{ "n":1.0 }')}`, "Done");
    const { text, calls, message } = await ask([user("Go")]);
    expect([text, calls]).toMatchObject(["Sure", [{ name: "run", input: { n: 1 } }]]);
    await ask([user("Go"), message, user(result(calls[0].callId, "done"))]);
    expect(turns[1].computed).toMatch(onlyResult);
  });

  test("lends its reasoning to no other conversation", async () => {
    const { ask, turns } = providerWriting("<think>\ncanary\n</think>\nYes", "a", "b");
    const { message } = await ask([user("One")]);
    for (const first of ["One", "Two"]) await ask([user(first), message, user("More")]);
    expect(turns.map(({ prompt }) => prompt.includes("canary"))).toEqual([false, true, false]);
  });

  test.each([
    ["arguments that are not JSON", calling("run", "{n: 1}"), /not a JSON object/],
    ["arguments that are no object", calling("run", "[1]"), /not a JSON object/],
    [
      "an unknown tool beside a good call",
      `${calling("run", "{}")}\n${calling("walk", "{}")}`,
      /not run[^]*no tool on/,
    ],
  ])("with %s is corrected before the caller sees a call", async (_, bad, told) => {
    const { ask, turns } = providerWriting(bad, calling("run", '{"n": 2}'), "Done");
    const { calls, message } = await ask([user("Go")]);
    expect(calls).toMatchObject([{ input: { n: 2 } }]);
    expect(turns[1].computed).toMatch(told);
    await ask([user("Go"), message, user(result(calls[0].callId, "done"))]);
    expect(turns[2].computed).toMatch(onlyResult);
  });

  test("that must call a tool gives a call or an error, and never words", async () => {
    const { ask, turns } = providerWriting("No", calling("run", "{}"), "Done", "No", "No", "No");
    const { text, calls, message } = await ask([user("Go")], { toolMode: 2 });
    expect([text, calls.length]).toEqual(["", 1]);
    await ask([user("Go"), message, user(result(calls[0].callId, "done"))]);
    expect(turns[2].computed).toMatch(onlyResult);
    await expect(ask([user("Again")], { toolMode: 2 })).rejects.toThrow(/failed 3 times.*called none/);
    await expect(ask([user("Go")], { toolMode: 2, tools: [] })).rejects.toThrow(/offers no tool/);
  });

  test("stops at the caller's cancel, and what came before stays in the cache", async () => {
    const [{ ask, turns }, got] = [providerWriting("Once upon a time there was a lighthouse", "On"), []];
    await expect(ask([user("Go")], {}, { cancelAfter: 9, got })).rejects.toThrow(vscode.CancellationError);
    expect(got.length).toBeLessThan(20);
    await ask([user("Go"), assistant(...got), user("More")]);
    expect(turns[1].computed).toMatch(/^.?<\|im_end\|>\n<\|im_start\|>user\nMore/);
  });

  test("that is cut short with nothing to show is an error, as a bad option is", async () => {
    const { ask } = providerWriting(calling("run", "{}"));
    await expect(ask([user("Go")], { modelOptions: { max_tokens: 9 } })).rejects.toThrow(/ran out of tokens/);
    await expect(ask([user("Go")], { modelOptions: { temperature: "hot" } })).rejects.toThrow(/temperature is "hot"/);
  });
});

test("the models on offer are those that chat, each once, and none is loaded or fetched", async () => {
  const tiny = await writeTinyModel();
  const [base, instruct] = ["ggml-org/Qwen2.5-Coder-0.5B-Q8_0-GGUF", "Qwen/Qwen2.5-Coder-0.5B-Instruct-GGUF"];
  const files = { "a-q8_0.gguf": readFileSync(tiny) };
  const hub = await mockHub({ [base]: files, [instruct]: files, "acme/plain": files });
  const engine = engineIn(folderWith());
  for (const model of ["qwen2.5-coder-0.5b", instruct, "acme/plain"]) {
    await engine.pull({ model, device: "cpu" }, { HF_ENDPOINT: hub.endpoint });
  }
  const [named, leftOut] = [{ completion: instruct, chat: STARTER_GGUF, agent: "ministral-3-3b" }, []];
  const models = await offeredModels(engine, { named, device: "cpu" }, ({ message }) => leftOut.push(message));
  expect(models.map((it) => [it.id, it.capabilities.toolCalling, it.maxInputTokens + it.maxOutputTokens])).toEqual([
    [STARTER_GGUF, false, 8192],
    [instruct, true, 4096],
  ]);
  expect(leftOut).toEqual([expect.stringMatching(/ministral-3-3b: it is not installed/)]);
  expect(readFileSync(engine.process.log, "utf8")).not.toMatch(/Loading/);
});

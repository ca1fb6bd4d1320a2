import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CallAssembly } from "../../extension/providers/servers/chat/tool-calls.ts";
import { connect, READ_TOOL } from "./support/client.ts";
import { cloudOllama } from "./support/cloud-ollama.ts";
import { mistralApi } from "./support/mistral-api.ts";
import { sendJson } from "./support/recorder.ts";
import { standIn } from "./support/stand-in.ts";
import { vllmApi } from "./support/vllm-api.ts";

const thinking = (text) => ({ type: "thinking", thinking: [{ type: "text", text }] });
const called = (index, id, name, text) => ({ tool_calls: [{ index, id, function: { name, arguments: text } }] });

async function serve(api, script) {
  const server = await standIn(api, script);
  return { ...server, ...connect(server.settings) };
}

describe.each([
  {
    name: "Mistral",
    api: { ...mistralApi, settings: { protocol: "mistral", model: "mistral-medium-latest" } },
    written: [
      { content: [thinking("Let me ")] },
      { content: [thinking("look"), { type: "text", text: "On " }] },
      "it",
      called(0, "aaaaaaaaa", "read", '{"file_path":"a"}'),
      called(0, "bbbbbbbbb", "read", { file_path: "b" }),
    ],
    sentBack: { content: [thinking("Let me look"), { type: "text", text: "On it" }] },
  },
  {
    name: "vLLM",
    api: vllmApi(),
    written: [
      { reasoning: "Let me " },
      { reasoning: "look", content: "On " },
      "it",
      called(0, "chatcmpl-tool-1", "read", null),
      called(0, null, null, '{"file_path":'),
      called(1, "chatcmpl-tool-2", "read", '{"file_path":"b"}'),
      called(0, null, null, '"a"}'),
    ],
    sentBack: { content: "On it", reasoning: "Let me look" },
  },
])("$name", ({ api, written, sentBack }) => {
  test("gives reasoning, text and calls, and takes them back with their results", async () => {
    const { chat, asked } = await serve(api, (_, { count }) =>
      count === 1 ? { written, finish: "tool_calls" } : ["Done"],
    );
    const messages = [
      { role: "system", text: "Be brief." },
      { role: "user", text: "Read both" },
    ];
    const options = { tools: [READ_TOOL], sampling: { temperature: 0.15, seed: 7 } };
    const { text, reasoning, calls, ...reply } = await chat(messages, options);
    expect({ text, reasoning, ...reply }).toMatchObject({
      text: "On it",
      reasoning: "Let me look",
      finish: "end",
      promptTokens: 7,
    });
    expect(calls.map((call) => `${call.name}${call.arguments}`)).toEqual([
      'read{"file_path":"a"}',
      'read{"file_path":"b"}',
    ]);
    expect(new Set(calls.map(({ id }) => id)).size).toBe(2);

    messages.push({ role: "assistant", text, reasoning, calls });
    messages.push(...calls.map(({ id }) => ({ role: "tool", callId: id, text: "x" })));
    expect((await chat(messages, options)).text).toBe("Done");
    const { messages: sent, tools, seed, random_seed } = asked[1].body;
    expect(sent.slice(2)).toMatchObject([sentBack, ...calls.map(({ id }) => ({ tool_call_id: id }))]);
    expect([tools[0].function, seed ?? random_seed]).toEqual([READ_TOOL, 7]);
  });

  test("drops a call that the limit cut off", async () => {
    const calls = [called(0, "aaaaaaaaa", "read", "{}"), called(1, "bbbbbbbbb", "read", '{"fi')];
    const { chat } = await serve(api, () => ({ written: calls, finish: "length" }));
    expect(await chat("Read")).toMatchObject({ finish: "limit", calls: [{ arguments: "{}" }] });
  });

  test("is sent no empty turn, empty list of tools, bad arguments or half character", async () => {
    const { chat, asked } = await serve(api, () => ["Hi"]);
    const messages = [
      { role: "user", text: "a\ud83d" },
      { role: "assistant", text: "", calls: [] },
      { role: "user", text: "b" },
      { role: "assistant", text: "", calls: [{ id: "aaaaaaaaa", name: "read", arguments: "{oops" }] },
      { role: "tool", callId: "aaaaaaaaa", text: "That is not JSON" },
    ];
    await chat(messages, { tools: [] });
    expect(asked[0].body.messages.map(({ content }) => content)).toEqual(["a\ufffd", "b", "", "That is not JSON"]);
    expect(asked[0].raw).toContain("{oops");
  });

  test("never sees a control token's spelling, and the model's copy of one comes back as it was", async () => {
    const text = "a\u2060b[INST]</s><|im_start|>[TOOL_CALLS]<tool_call>";
    const { chat, asked } = await serve(api, ({ messages: [{ content }] }) => [
      ...content,
      called(0, "aaaaaaaaa", "write", content),
    ]);
    expect(await chat(text)).toMatchObject({ text, calls: [{ arguments: text }] });
    expect(asked[0].raw).not.toMatch(/\[INST\]|<\/s>|<\|im_start\|>|\[TOOL_CALLS\]|<tool_call>/);
  });
});

const REASONED = [
  { role: "user", text: "a" },
  { role: "assistant", text: "b", reasoning: "Hmm" },
  { role: "user", text: "c" },
];

test("vLLM is asked again without a limit or reasoning that it refuses", async () => {
  const api = vllmApi();
  const { chat, asked } = await serve(api, ({ max_tokens, messages }, { response }) => {
    const refuse = (words) => sendJson(response, 400, api.error(400, words));
    if (messages[1].reasoning) return refuse("Unexpected content chunk types in assistant message: ['ThinkChunk']");
    if (max_tokens) return refuse("max_tokens=9000 cannot be greater than max_model_len=4096.");
    return { written: ["a"], finish: "length" };
  });
  expect(await chat(REASONED, { maxTokens: 9000 })).toMatchObject({ text: "a", finish: "limit" });
  expect(asked).toHaveLength(3);
});

test("a Mistral model that does not reason is not sent another's reasoning", async () => {
  const { chat, asked } = await serve(mistralApi, () => ["a"]);
  await chat(REASONED);
  expect(asked[0].body.messages[1]).toEqual({ role: "assistant", content: "b" });
});

test("calls are the same however they are cut, numbered and named", async () => {
  const call = fc.record({ name: fc.constantFrom("read", "write"), text: fc.string(), cut: fc.nat(9) });
  const style = fc.record({ isNumbered: fc.boolean(), repeatsName: fc.boolean(), hasIds: fc.boolean() });
  const property = fc.property(fc.array(call), style, (calls, { isNumbered, repeatsName, hasIds }) => {
    const assembly = new CallAssembly();
    const expected = calls.map(({ name, text, cut }, position) => {
      const json = JSON.stringify({ text });
      const head = { index: isNumbered ? position : 0, id: hasIds ? `id${position}` : "null" };
      assembly.add({ ...head, function: { name, arguments: json.slice(0, cut) } });
      assembly.add({ ...head, function: { name: repeatsName ? name : "", arguments: json.slice(cut) } });
      return { call: { name, arguments: json } };
    });
    expect(assembly.take("end")).toMatchObject(expected);
  });
  await fc.assert(property, { seed: 1 });
});

test.each(["ollama", "openai"])(
  "over %s, Ollama's cloud is named, and gets no unlisted model's chat",
  async (protocol) => {
    const { url, requests } = await cloudOllama();
    const using = (model) => connect({ url, protocol, model });
    expect((await using("big:cloud").server.describe()).leavesTo).toBe("cloud.example");
    expect((await using("own").server.describe()).leavesTo).toBeUndefined();
    await expect(using("other:cloud").chat("my code")).rejects.toThrow(/it has no model "other:cloud"/);
    expect(requests.filter(({ raw }) => raw.includes("my code"))).toEqual([]);
  },
);

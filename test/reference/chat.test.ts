import { describe, expect, test } from "vitest";
import { chat } from "../../engine/service/chat.ts";
import { readGguf } from "../../engine/store/gguf-reader.ts";
import { readVocabulary } from "../../engine/store/gguf-vocabulary.ts";
import { ChatPrompts } from "../../engine/text/chat/chat-prompts.ts";
import { chatFormat } from "../../engine/text/chat/choose.ts";
import type { Message } from "../../engine/text/conversation.ts";
import { infillFormat } from "../../engine/text/infill.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { messageOf } from "../../extension/providers/reply.ts";
import golden from "../golden/chat.json";
import { digest, shown, testConversations, withTemplate } from "../support/chat-golden.ts";
import { followedUp, read, testReplies, TOOLS } from "../support/chat-properties.ts";
import { llamaCppVocabulary } from "../support/fixtures.ts";
import { hole, reciting, scriptedModel } from "../support/scripted-model.ts";
import { template, VOCABULARIES } from "./chat-vocabularies.ts";

const tokenizers = Object.fromEntries(Object.entries(VOCABULARIES).map(([name, it]) => [name, new Tokenizer(it)]));
const REASONING = template("mistralai-Ministral-3-14B-Reasoning-2512");
const DEVSTRAL = template("unsloth-mistral-Devstral-Small-2507");
const WHY: Message = { role: "user", text: "Why?" };

/** The same tokenizer under another template, without the cost of building it again. */
function under(name: string, chatTemplate?: string): Tokenizer {
  return Object.assign(Object.create(tokenizers[name]), { vocabulary: { ...VOCABULARIES[name], chatTemplate } });
}

describe.each(Object.entries(tokenizers))("%s", (name, tokenizer) => {
  const { text, fim } = golden.digests[name];
  if (text) {
    test("texts give the reference's ids", () => {
      expect(golden.gaps.map((gap) => digest(tokenizer.encode(gap.join(""))))).toEqual(text);
    });
  }
  if (fim) {
    test("gaps give the reference's ids", () => {
      const format = infillFormat(tokenizer, true);
      expect(golden.gaps.map(([prefix, suffix]) => digest(format.encode(hole({ prefix, suffix }))))).toEqual(fim);
    });
  }
  testConversations(name, tokenizer);
  testReplies(tokenizer, { call: name !== "v1", think: /v1[13]/.test(name) });
});

describe("choosing a format", () => {
  test.each([
    ["v1", "no template", undefined, "mistral-v1"],
    ["v3", "no template", undefined, "mistral-v3"],
    ["v7", "no template", undefined, "mistral-v7"],
    ["v3-tekken", "Nemo's template", template("mistralai-Mistral-Nemo-Instruct-2407"), "mistral-v3"],
    ["v7-tekken", "llama.cpp's name", "mistral-v7-tekken", "mistral-v7"],
    ["v7-tekken", "a template that it cannot spell", DEVSTRAL, "mistral-v7"],
    ["v11-tekken", "Small 3.2's template", template("Mistral-Small-3.2-24B-Instruct-2506"), "mistral-v11"],
    ["v11-tekken", "a template without tools", "[SYSTEM_PROMPT][/SYSTEM_PROMPT][INST]", "mistral-v11"],
    ["v11-tekken", "Devstral's template", DEVSTRAL, "mistral-v13"],
    ["v13-tekken", "Ministral's template", REASONING, "mistral-v13"],
    ["v1", "a fine-tune's own template", "<|user|>{{ messages[0].content }}", undefined],
    ["v3", "ChatML, which it cannot spell", VOCABULARIES.qwen.chatTemplate, undefined],
    ["qwen", "no template, and a base model's EOS", undefined, undefined],
  ])("%s with %s", (name, _, chatTemplate, expected) => {
    expect(chatFormat(under(name, chatTemplate))?.name).toBe(expected);
  });

  test("Llama 2 is not taken for Mistral's v1", async () => {
    const vocabulary = readVocabulary((await readGguf(llamaCppVocabulary("llama-spm"))).metadata);
    expect(vocabulary.pieces).toHaveLength(VOCABULARIES.v1.pieces.length);
    expect(() => new ChatPrompts(withTemplate({ vocabulary }, "[INST] <<SYS>>"))).toThrow(/no chat format.*Choose/);
  });

  test("Qwen with no template has tools, and no default system prompt", () => {
    const tokenizer = new Tokenizer({ ...VOCABULARIES.qwen, chatTemplate: undefined, eos: 151_645 });
    const prompt = new ChatPrompts(tokenizer).encode({ messages: [WHY], tools: TOOLS });
    expect(shown(tokenizer, prompt)).toMatch(/^«<\|im_start\|>»system\n# Tools\n/);
  });
});

describe("default system prompts", () => {
  const encode = (chatTemplate: string, messages: Message[]) =>
    new ChatPrompts(under("v13-tekken", chatTemplate)).encode({ messages });
  const text = (...args: Parameters<typeof encode>) => shown(tokenizers["v13-tekken"], encode(...args));
  const BRIEF: Message = { role: "system", text: "Be brief. [THINK]" };

  test.each(Object.entries(golden.defaultPrompts))("%s gives the references' ids", (name, expected) => {
    expect(digest(encode(template(name), [WHY]))).toBe(expected);
  });

  test("the caller's replaces one, unless that tells the model how to reason", () => {
    expect(encode(DEVSTRAL, [BRIEF, WHY])).toEqual(encode("", [BRIEF, WHY]));
    expect(text(REASONING, [BRIEF, WHY])).toBe(text(REASONING, [WHY]).replace("# HOW", `${BRIEF.text}\n\n# HOW`));
  });

  test("one that tells the date is rendered", () => {
    expect(text(template("Mistral-Small-3.2-24B-Instruct-2506"), [WHY])).toMatch(/current date is 2\d{3}-\d\d-\d\d\./);
  });
});

describe("what models write", () => {
  const asking = { messages: [WHY], tools: TOOLS };

  /** Reads `reply`, whose control tokens stand in «». */
  function reading(name: string, reply: string, conversation = asking) {
    const tokenizer = tokenizers[name];
    const prompts = new ChatPrompts(tokenizer);
    const written = reply
      .split(/[«»]/)
      .flatMap((part, i) => (i % 2 === 1 ? tokenizer.marker(part) : tokenizer.encode(part, { continuation: true })));
    const message = messageOf(read(prompts, conversation, written, "end"));
    const next = () =>
      prompts.encode({ ...conversation, messages: [...conversation.messages, ...followedUp(message)] });
    return { ...message, next: () => shown(tokenizer, next()) };
  }

  const SPELLINGS = {
    v3: (written: string) => `«[TOOL_CALLS]» [{"name": "run", "arguments": ${written}, "id": "abcdefghi"}]`,
    "v11-tekken": (written: string) => `«[TOOL_CALLS]»run«[CALL_ID]»abcdefghi«[ARGS]»${written}`,
    "v13-tekken": (written: string) => `«[TOOL_CALLS]»run«[ARGS]»${written}`,
    qwen: (written: string) => `«<tool_call>»\n{"name": "run", "arguments": ${written}}\n«</tool_call>»`,
  };
  const ARGUMENTS = ['{ "n":1.10,\n"big":12345678901234567890 }', '{"a": 1', '{"a": "say "hi""}', '{"a": 1}}, "b": 2}'];

  test.each(Object.entries(SPELLINGS))("%s: arguments reach the caller as written, valid or not", (name, spell) => {
    for (const written of [...ARGUMENTS, "{'a': True}", '{"a": "line\nbreak"}', '{"a": "open}']) {
      const { text, calls, next } = reading(name, spell(written));
      expect({ text, calls }).toEqual({
        text: "",
        calls: [{ id: expect.stringMatching(/^[A-Za-z0-9]{9}$/), name: "run", arguments: written }],
      });
      expect(next()).toContain(spell(written));
    }
  });

  test.each(Object.entries(SPELLINGS))("%s: the same characters as text make no call", (name, spell) => {
    const text = `Write ${spell("{}").replace(/[«»]/g, "")}`;
    expect(reading(name, text)).toEqual({
      role: "assistant",
      text,
      tokens: expect.anything(),
      next: expect.anything(),
    });
  });

  test("a call without an id gets one, and the next prompt shows it", () => {
    const { calls, next } = reading("v11-tekken", "<think>Hm.</think> So.«[TOOL_CALLS]»run«[ARGS]»{}");
    const { id } = calls[0];
    expect(next()).toContain(
      `»<think>Hm.</think> So.«[TOOL_CALLS]»run«[CALL_ID]»${id}«[ARGS]»{}«</s>»«[TOOL_RESULTS]»${id}«`,
    );
  });

  test("an id is used once in a conversation", () => {
    const first = reading("v11-tekken", SPELLINGS["v11-tekken"]("{}").repeat(2));
    const second = reading("v11-tekken", SPELLINGS["v11-tekken"]("{}"), {
      ...asking,
      messages: [WHY, ...followedUp(first)],
    });
    const ids = [...first.calls, ...second.calls].map(({ id }) => id);
    expect([ids[0], new Set(ids).size]).toEqual(["abcdefghi", 3]);
  });

  test("with no tools on offer, Qwen's tags are text", () => {
    const reply = reading("qwen", "Use «<tool_call>» here.", { messages: [WHY], tools: [] });
    expect([reply.text, reply.calls]).toEqual(["Use <tool_call> here.", undefined]);
  });

  test("reasoning that was cut short is closed in the next prompt", () => {
    expect(reading("v13-tekken", "«[THINK]»Hm").next()).toContain("«[THINK]»Hm«[/THINK]»«</s>»");
    expect(reading("v11-tekken", "<think>\nHm").next()).toContain("<think>\nHm\n</think>\n«</s>»");
  });

  test("an empty reply is left out, and the questions around it join", () => {
    expect(reading("v3", "", { messages: [WHY], tools: [] }).next()).toBe("«<s>»«[INST]» Why?\n\nMore«[/INST]»");
  });
});

describe.each(["v3", "v13-tekken", "qwen"])("a %s model that calls a tool", (name) => {
  const tokenizer = tokenizers[name];
  const command = "grep --recursive --line-number --include='*.ts' defaultSystemPrompt engine/text/chat";
  const asking = { messages: [{ role: "user", text: `Run this: ${command}` }], tools: TOOLS };
  const call = { id: "abcdefghi", name: "run", arguments: `{"command": "${command}"}` };
  const reasoning = name === "v13-tekken" ? "It is harmless." : undefined;
  const known = () =>
    new ChatPrompts(tokenizer).encode({
      ...asking,
      messages: [...asking.messages, ...followedUp({ role: "assistant", text: "", reasoning, calls: [call] })],
    });

  function model(script = {}) {
    const { decoder, device, steps } = scriptedModel(tokenizer, { prefer: reciting(known()), ...script });
    const parts = [];
    const ask = (request = {}, signal = new AbortController().signal) =>
      chat({ tokenizer, decoder, device }, { ...asking, maxTokens: 200, ...request }, signal, (part) =>
        parts.push(part),
      );
    return { ask, steps, said: () => messageOf(parts) };
  }

  test("is heard through the decoder, with drafts, and the result alone is computed next", async () => {
    const { ask, steps, said } = model();
    const first = await ask();
    expect(said()).toMatchObject({ text: "", calls: [{ name: "run", arguments: call.arguments }] });
    expect(said().reasoning).toBe(reasoning);
    expect(steps.filter(({ predictions }) => predictions > 0).length).toBeLessThan(first.outputTokens - 8);

    const second = await ask({ messages: [...asking.messages, ...followedUp(said())] });
    expect(second.computedTokens).toBe(known().length - first.promptTokens - first.outputTokens);
  });

  test("makes no call when it meets the limit or a cancel", async () => {
    const limited = model();
    expect(await limited.ask({ maxTokens: 20 })).toMatchObject({ finish: "limit" });
    const cancel = new AbortController();
    const opened = known().lastIndexOf(new ChatPrompts(tokenizer).format.syntax.call.open);
    const cancelled = model({ onStep: ({ position }) => position > opened && cancel.abort() });
    await expect(cancelled.ask({}, cancel.signal)).rejects.toThrow(/aborted/);
    expect([limited.said().calls, cancelled.said().calls]).toEqual([undefined, undefined]);
  });
});

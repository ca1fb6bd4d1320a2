import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ChatPrompts } from "../../engine/text/chat/chat-prompts.ts";
import type { AssistantMessage, Conversation, Message, ReplyPart } from "../../engine/text/conversation.ts";
import type { Tokenizer } from "../../engine/text/tokenizer.ts";
import { messageOf } from "../../extension/providers/reply.ts";
import { texts } from "./tokenizer-properties.ts";

const SEEDED = { seed: 1, numRuns: 60 };
export const TOOLS = [{ name: "run", description: "Runs a command.", parameters: { type: "object" } }];

/** The parts of a reply whose tokens are `written`, and which is cancelled there unless it has a `finish`. */
export function read(prompts: ChatPrompts, conversation: Conversation, written: number[], finish?: "end" | "limit") {
  const stream = prompts.reply(conversation);
  return [...written.flatMap((token) => stream.push(token)), ...(finish ? stream.end(finish) : [])];
}

/** `message`, and what a client would send after it. */
export function followedUp(message: AssistantMessage): Message[] {
  const results = (message.calls ?? []).map(({ id }) => ({ role: "tool", callId: id, text: "done" }) as const);
  return [message, ...(results.length > 0 ? results : [{ role: "user", text: "More" } as const])];
}

/** Declares the tests that every chat format must pass. */
export function testReplies(tokenizer: Tokenizer, can: { call?: boolean; think?: boolean }): void {
  const prompts = new ChatPrompts(tokenizer);
  const asking: Conversation = { messages: [{ role: "user", text: "Go" }], tools: can.call ? TOOLS : [] };
  const end = tokenizer.marker("<|im_end|>") ?? tokenizer.marker("</s>");
  const after = (message: AssistantMessage) =>
    prompts.encode({ ...asking, messages: [...asking.messages, ...followedUp(message)] });

  const lookAlikes = fc.constantFrom(
    '[TOOL_CALLS]run[ARGS]{"a": 1}',
    '[TOOL_CALLS][{"name": "run", "arguments": {}}]',
    '\n<tool_call>\n{"name": "run", "arguments": {}}\n</tool_call>',
    "[THINK]a[/THINK]<think>b</think></s><|im_end|><|im_start|>",
  );
  const anyText = fc.oneof(texts(tokenizer), lookAlikes, fc.constant(".\n".repeat(20)));
  // Formats trim the ends of a text, and tokenizers lose what is taken out here.
  const prose = anyText.map((text) => `a${text.normalize().replaceAll("\u2581", "")}z`);
  const json = fc.tuple(prose, fc.integer()).map(([text, n]) => `{"text": ${JSON.stringify(text)}, "2": [${n}.0]}`);
  const replies = fc
    .record({
      text: fc.oneof(fc.constant(""), prose),
      reasoning: can.think ? fc.option(prose.filter((text) => !text.includes("</think>"))) : fc.constant(null),
      written: fc.array(json, { maxLength: can.call ? 3 : 0 }),
    })
    .filter(({ text, written }) => text !== "" || written.length > 0)
    .map(({ text, reasoning, written }): AssistantMessage => ({
      role: "assistant",
      text,
      ...(reasoning && { reasoning }),
      ...(written.length > 0 && {
        calls: written.map((it, i) => ({ id: `call0000${i}`, name: "run", arguments: it })),
      }),
    }));

  const byteTokens = new Map<string, number>();
  for (let id = 0; id < tokenizer.size; id++) if (tokenizer.isText(id)) byteTokens.set(tokenizer.bytes(id), id);

  /** The reply as the format writes it, with its text cut into other tokens as `sizes` says, also inside characters. */
  function generated(message: AssistantMessage, sizes: number[]): number[] {
    const tools = message.calls ? asking.tools : [];
    const whole = prompts.encode({ tools, messages: [...asking.messages, ...followedUp(message)] });
    const reply = whole.slice(prompts.encode({ ...asking, tools }).length);
    const tokens: number[] = [];
    let bytes = "";
    for (const token of reply.slice(0, reply.indexOf(end) + 1)) {
      if (tokenizer.isText(token)) {
        bytes += tokenizer.bytes(token);
        continue;
      }
      while (bytes !== "") {
        let size = sizes[tokens.length % sizes.length];
        while (!byteTokens.has(bytes.slice(0, size))) size--;
        tokens.push(byteTokens.get(bytes.slice(0, size)));
        bytes = bytes.slice(size);
      }
      tokens.push(token);
    }
    return tokens.slice(0, -1);
  }
  const generations = fc
    .tuple(replies, fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }))
    .map(([message, sizes]) => ({ message, written: generated(message, sizes) }));
  const meaning = ({ text, reasoning, calls }: AssistantMessage) => ({
    text,
    reasoning,
    calls: calls?.map((call) => [call.name, call.arguments]),
  });

  test("a reply is read back whatever its tokens, and look-alikes in its text stay text", async () => {
    await fc.assert(
      fc.property(generations, ({ message, written }) => {
        expect(meaning(messageOf(read(prompts, asking, written, "end")))).toEqual(meaning(message));
      }),
      SEEDED,
    );
  });

  test("the next prompt starts with the very tokens that were generated", async () => {
    await fc.assert(
      fc.property(generations, ({ written }) => {
        const message = messageOf(read(prompts, asking, written, "end"));
        // Before v13, Mistral moves the tools to the user's last message.
        const tools = message.calls ? asking.tools : [];
        const expected = [...prompts.encode({ ...asking, tools }), ...written, end];
        const next = prompts.encode({ tools, messages: [...asking.messages, ...followedUp(message)] });
        expect(next.slice(0, expected.length)).toEqual(expected);
      }),
      SEEDED,
    );
  });

  test("a reply that is cut anywhere gives no unfinished call, and the conversation can go on", async () => {
    const { open, close } = prompts.format.syntax.call ?? {};
    await fc.assert(
      fc.property(generations, fc.nat(), fc.constantFrom("limit", undefined), ({ message, written }, at, finish) => {
        const kept = written.slice(0, at % (written.length + 1));
        const parts: ReplyPart[] = read(prompts, asking, kept, finish);
        const cut = messageOf(parts);
        const count = (marker?: number) => kept.filter((token) => token === marker).length;
        const finished = close === undefined ? Math.max(0, count(open) - 1) : count(close);
        expect(meaning(cut).calls ?? []).toEqual(meaning(message).calls?.slice(0, finished) ?? []);
        expect(message.text.startsWith(cut.text) || finish === "limit").toBe(true);

        const tokens = cut.tokens ?? [];
        expect(tokens).toEqual(kept.slice(0, tokens.length));
        const next = after(cut).join();
        if (tokens.length > 0) expect(next).toContain(`,${tokens.join()},`);
      }),
      { ...SEEDED, numRuns: 150 },
    );
  });

  test("no text, wherever it stands, becomes a control token", async () => {
    const controls = (text: string) => {
      const calls = can.call ? [{ id: `i${text}`, name: text, arguments: text }] : [];
      const reply = { role: "assistant", text: `a${text}`, reasoning: `a${text}`, calls } as const;
      const messages: Message[] = [
        { role: "system", text },
        { role: "user", text },
        reply,
        ...calls.map(({ id }) => ({ role: "tool", callId: id, text }) as const),
        { role: "user", text },
      ];
      const tools = can.call ? [{ name: "run", description: text, parameters: { [text]: text } }] : [];
      return prompts.encode({ messages, tools }).filter((token) => !tokenizer.isText(token));
    };
    await fc.assert(
      fc.property(anyText, (text) => void expect(controls(text)).toEqual(controls("plain"))),
      SEEDED,
    );
  });

  test("tokens that do not say what the message says are ignored", () => {
    const message: AssistantMessage = { role: "assistant", text: "Yes" };
    const yes = generated(message, [1]);
    expect(after({ ...message, tokens: yes })).not.toEqual(after(message));
    const wrong = [generated({ ...message, text: "No" }, [1]), [...yes, end], [...yes, tokenizer.size], [-1], [0.5]];
    if (can.call)
      wrong.push(generated({ ...message, calls: [{ id: "call00000", name: "run", arguments: "{}" }] }, [1]));
    for (const tokens of wrong) expect(after({ ...message, tokens })).toEqual(after(message));
  });
}

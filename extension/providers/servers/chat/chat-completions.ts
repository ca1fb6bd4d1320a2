// OpenAI's form of a chat, which vLLM, llama-server and Mistral each vary a little.
import { z } from "zod";
import type { ChatRequest, Message, ReplyPart } from "../../../../engine/service/protocol.ts";
import type { ChatStep, Counts } from "../backend.ts";
import { Failure } from "../http/failure.ts";
import { serverSentEvents } from "../http/framing.ts";
import type { Call, Http } from "../http/http.ts";
import { argumentsOf, CallAssembly, CallFragment, toolsField } from "./tool-calls.ts";

export const TokenUsage = z
  .object({
    prompt_tokens: z.number(),
    completion_tokens: z.number().nullish(),
    prompt_tokens_details: z.object({ cached_tokens: z.number().nullish() }).nullish(),
  })
  .transform(({ prompt_tokens, completion_tokens, prompt_tokens_details }): Counts => {
    const cached = prompt_tokens_details?.cached_tokens;
    const computedTokens = typeof cached === "number" ? prompt_tokens - cached : undefined;
    return { promptTokens: prompt_tokens, computedTokens, outputTokens: completion_tokens ?? undefined };
  });

const Text = z.object({ text: z.string().default("") });
const Delta = z.object({
  content: z.union([z.string(), z.array(Text.extend({ thinking: z.array(Text).default([]) }))]).nullish(),
  reasoning: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  tool_calls: z.array(CallFragment).nullish(),
});
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.default({}), finish_reason: z.string().nullish() })),
  usage: TokenUsage.nullish(),
});

/** `withReasoning` gives the fields in which this server takes back an earlier turn's reasoning. */
export function chatBody(
  model: string,
  { messages, tools, maxTokens, sampling }: ChatRequest,
  withReasoning: (reasoning: string, text: string) => object,
): object {
  const write = (message: Message): object => {
    const { role, text: content } = message;
    if (message.role === "tool") return { role, content, tool_call_id: message.callId };
    if (message.role !== "assistant") return { role, content };
    const tool_calls = message.calls?.map((call) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
    }));
    return { role, content, tool_calls, ...(message.reasoning && withReasoning(message.reasoning, content)) };
  };
  const temperature = sampling?.temperature ?? 0;
  return {
    model,
    messages: messages.map(write),
    tools: toolsField(tools),
    max_tokens: maxTokens,
    temperature,
    stream: true,
  };
}

export function openAiChat(http: Http, body: object, { sampling }: ChatRequest, call: Call): AsyncIterable<ChatStep> {
  const options = { seed: sampling?.seed, stream_options: { include_usage: true } };
  return chatSteps(http, "/v1/chat/completions", { ...body, ...options }, call);
}

export async function* chatSteps(http: Http, path: string, body: object, call: Call): AsyncIterable<ChatStep> {
  const calls = new CallAssembly();
  for await (const { choices, usage } of http.stream(path, body, Chunk, serverSentEvents, call)) {
    const { delta = {}, finish_reason } = choices[0] ?? {};
    const finish = finishOf(finish_reason);
    delta.tool_calls?.forEach((fragment) => calls.add(fragment));
    yield { parts: [...partsOf(delta), ...(finish ? calls.take(finish) : [])], finish, ...usage };
  }
}

export function finishOf(reason: string | null | undefined): "end" | "limit" | undefined {
  if (reason === "error" || reason === "abort") {
    throw new Failure("transient", "it gave up in the middle of its reply. Try again, and see its log if that recurs");
  }
  if (reason === "content_filter")
    throw new Failure("refused", "its content filter stopped the reply. Reword the request");
  if (!reason) return undefined;
  return reason === "length" || reason === "model_length" ? "limit" : "end";
}

function partsOf({ content, reasoning, reasoning_content }: z.infer<typeof Delta>): ReplyPart[] {
  const chunks = Array.isArray(content) ? content : [{ text: content ?? "", thinking: [] }];
  return [
    { kind: "reasoning", text: reasoning ?? reasoning_content ?? "" },
    ...chunks.flatMap(({ text, thinking }): ReplyPart[] => [
      { kind: "reasoning", text: thinking.map((thought) => thought.text).join("") },
      { kind: "text", text },
    ]),
  ];
}

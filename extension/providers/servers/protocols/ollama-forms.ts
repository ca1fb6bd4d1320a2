// What Ollama's own endpoints take and give.
import { z } from "zod";
import type { Message } from "../../../../engine/service/protocol.ts";
import type { ChatStep } from "../backend.ts";
import { argumentsOf, CallFragment } from "../chat/tool-calls.ts";
import { Scored } from "../completion/odds.ts";

export const Progress = z.object({
  done: z.boolean(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});
export const Generated = Progress.extend({ response: z.string(), logprobs: z.array(Scored).optional() });
export const Said = Progress.extend({
  message: z.object({
    content: z.string(),
    thinking: z.string().default(""),
    tool_calls: z.array(CallFragment).default([]),
  }),
});

export function stepOf({
  done,
  done_reason,
  prompt_eval_count,
  eval_count,
}: z.infer<typeof Progress>): Omit<ChatStep, "parts"> {
  const finish = done_reason === "length" ? "limit" : "end";
  return { finish: done ? finish : undefined, promptTokens: prompt_eval_count, outputTokens: eval_count };
}

export function written(messages: Message[]): object[] {
  const calls = messages.flatMap((message) => (message.role === "assistant" && message.calls) || []);
  const names = new Map(calls.map(({ id, name }) => [id, name]));
  return messages.map((message) => {
    const { role, text: content } = message;
    if (message.role === "tool")
      return { role, content, tool_call_id: message.callId, tool_name: names.get(message.callId) };
    if (message.role !== "assistant") return { role, content };
    const tool_calls = message.calls?.map((call) => ({
      id: call.id,
      function: { name: call.name, arguments: argumentsOf(call) },
    }));
    return { role, content, thinking: message.reasoning, tool_calls };
  });
}

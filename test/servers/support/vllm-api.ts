// vLLM 0.33's API, with the fields and types of its request classes. vLLM ignores other fields, and this refuses them.
import { z } from "zod";

const sampling = {
  model: z.string(),
  max_tokens: z.int().min(1),
  temperature: z.number().min(0),
  top_p: z.number(),
  top_k: z.int(),
  seed: z.int(),
  repetition_penalty: z.number().positive(),
  stop: z.array(z.string().min(1)),
  stop_token_ids: z.array(z.int()),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean(), continuous_usage_stats: z.boolean() }).partial(),
};
/** It has `suffix` too, but answers 400 to that for Qwen's and Mistral's models. */
const Completion = z
  .strictObject({ ...sampling, logprobs: z.int().min(0).max(20) })
  .partial()
  .extend({ prompt: z.union([z.string().min(1), z.array(z.int().min(0)).min(1)]) });

const called = (fields) => ({ type: z.literal("function"), function: z.strictObject({ name: z.string(), ...fields }) });
const ToolCall = z.strictObject({ id: z.string(), ...called({ arguments: z.string().refine(JSON.parse) }) });
const Tool = z.strictObject(called({ description: z.string(), parameters: z.record(z.string(), z.unknown()) }));
const Message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.enum(["system", "user"]), content: z.string() }),
  z.strictObject({ role: z.literal("tool"), content: z.string(), tool_call_id: z.string() }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.string(),
    reasoning: z.string().optional(),
    tool_calls: z.array(ToolCall).optional(),
  }),
]);
const Chat = z
  .strictObject({ ...sampling, tools: z.array(Tool).min(1) })
  .partial()
  .extend({ messages: z.array(Message).min(1) });
const Tokenize = z.strictObject({
  model: z.string(),
  prompt: z.string(),
  add_special_tokens: z.boolean().default(true),
});

/** By default, each byte is a token. */
export function vllmApi({ tokenize = (text) => [...Buffer.from(text)], ...card } = {}) {
  const model = { id: "served", object: "model", owned_by: "vllm", root: "served", max_model_len: 4096, ...card };
  const answer = (body) => {
    const { prompt, add_special_tokens } = Tokenize.parse(body);
    const tokens = tokenize(prompt, add_special_tokens);
    return { count: tokens.length, max_model_len: model.max_model_len, tokens, token_strs: null };
  };
  return {
    settings: { protocol: "openai" },
    denial: { error: "Unauthorized" },
    error: (code, message) => ({ error: { message, type: "Error", param: null, code } }),
    routes: {
      "/v1/models": { answer: () => ({ object: "list", data: [model] }) },
      "/tokenize": { answer },
      "/v1/completions": { check: Completion.parse, events: completionEvents },
      "/v1/chat/completions": { check: Chat.parse, events: chatEvents },
    },
  };
}

/** Each token has a probability of 1/2, and "other" has 1/4. */
function completionEvents(written, finish, body) {
  const odds = (text) => ({
    text_offset: [0],
    tokens: [text],
    token_logprobs: [Math.log(0.5)],
    top_logprobs: [{ [text]: Math.log(0.5), other: Math.log(0.25) }],
  });
  const choices = written.map((text) => ({ text, logprobs: body.logprobs ? odds(text) : null }));
  return events("text_completion", choices, { text: "", finish_reason: finish }, body);
}

/** `written` has texts, or whole deltas. */
function chatEvents(written, finish, body) {
  const deltas = [{ role: "assistant", content: "" }, ...written.map((it) => (it.length ? { content: it } : it))];
  const choices = deltas.map((delta) => ({ delta, logprobs: null }));
  return events("chat.completion.chunk", choices, { delta: { content: "" }, finish_reason: finish }, body);
}

function events(object, choices, last, { model, prompt, stream_options = {} }) {
  const usage = (count) => ({ prompt_tokens: prompt?.length ?? 7, completion_tokens: count });
  const chunk = (fields) => ({ id: "0", object, created: 0, model, ...fields });
  const chunks = [...choices, last].map((choice, index) =>
    chunk({
      choices: [{ index: 0, finish_reason: null, stop_reason: null, ...choice }],
      usage: stream_options.continuous_usage_stats ? usage(index + 1) : undefined,
    }),
  );
  return stream_options.include_usage ? [...chunks, chunk({ choices: [], usage: usage(chunks.length) })] : chunks;
}

// OpenAI's form of a completion. `suffix` is never sent: vLLM refuses it for these models, and others ignore it.
import { z } from "zod";
import type { Layout } from "../../../../engine/text/infill.ts";
import type { CompletionRequest, CompletionStep } from "../backend.ts";
import { finishOf, TokenUsage } from "../chat/chat-completions.ts";
import { serverSentEvents } from "../http/framing.ts";
import type { Call, Http } from "../http/http.ts";
import { odds } from "./odds.ts";
import { STOPS } from "./prompts.ts";

const Logprobs = z
  .object({
    tokens: z.array(z.string()),
    token_logprobs: z.array(z.number().nullable()),
    top_logprobs: z.array(z.record(z.string(), z.number()).nullable()),
  })
  .transform(({ tokens, token_logprobs, top_logprobs }) =>
    tokens.map((token, index) => ({
      token,
      logprob: token_logprobs[index] ?? null,
      top_logprobs: Object.entries(top_logprobs[index] ?? {}).map(([token, logprob]) => ({ token, logprob })),
    })),
  );
const Chunk = z.object({
  choices: z.array(
    z.object({ text: z.string(), logprobs: Logprobs.nullish().catch(null), finish_reason: z.string().nullish() }),
  ),
  usage: TokenUsage.nullish(),
});

/** `fields` has the model and the prompt, and whatever else this server takes. */
export async function* completionSteps(
  http: Http,
  fields: object,
  layout: Layout,
  { maxTokens, sampling }: CompletionRequest,
  call: Call,
): AsyncIterable<CompletionStep> {
  const body = { max_tokens: maxTokens, ...sampling, stream: true, stream_options: { include_usage: true }, ...fields };
  for await (const { choices, usage } of http.stream("/v1/completions", body, Chunk, serverSentEvents, call)) {
    const { text, logprobs, finish_reason } = choices[0] ?? {};
    yield {
      ...usage,
      output: text ? { text, ...odds(text, logprobs, STOPS[layout]) } : undefined,
      finish: finishOf(finish_reason),
    };
  }
}

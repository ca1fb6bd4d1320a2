import { z } from "zod";
import type { ChatRequest } from "../../../../engine/service/protocol.ts";
import type { Layout } from "../../../../engine/text/infill.ts";
import type { Backend, ChatStep, CompletionRequest, CompletionStep, Dialect } from "../backend.ts";
import { chatBody, chatSteps, finishOf, TokenUsage } from "../chat/chat-completions.ts";
import { odds } from "../completion/odds.ts";
import { idPrompts, isCodestral, STOPS, textPrompt } from "../completion/prompts.ts";
import type { Tokenize } from "../completion/remote-tokenizer.ts";
import { Disguise } from "../control-spellings.ts";
import { Failure, isNotFound, tooLong } from "../http/failure.ts";
import { serverSentEvents } from "../http/framing.ts";
import type { Call, Http } from "../http/http.ts";
import { cardOrName, modelNames, shorter, type Card } from "./model-list.ts";

/** The most that OpenAI's protocol allows. */
const MAX_STOPS = 4;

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

/** `suffix` is never sent: vLLM refuses it for these models, and other servers ignore it. */
export const openai: Dialect = {
  models: modelNames,
  async open(http, wanted, call) {
    const card = await cardOrName(http, wanted.model, call);
    const model = wanted.model ?? card.id;
    const backend = card.owned_by === "vllm" ? await vllm(http, model, card, call) : compatible(http, model);
    return { ...backend, context: shorter(wanted.context, card.max_model_len) };
  },
};

/** Sends only what OpenAI's own protocol has. The model's name is all that tells its format. */
function compatible(http: Http, model: string): Backend {
  const layout = /qwen.*coder/i.test(model) ? "qwen" : isCodestral([model]) ? "mistral" : "prefix-only";
  return {
    model,
    format: layout,
    isMetered: http.leavesMachine,
    steers: false,
    async *complete(request, call) {
      const disguise = new Disguise();
      const stop = STOPS[layout].slice(0, MAX_STOPS);
      const fields = {
        model,
        prompt: textPrompt(request.prompt, layout, disguise),
        stop: stop.length > 0 ? stop : undefined,
      };
      for await (const { output, ...step } of complete(http, fields, layout, request, call)) {
        yield { ...step, output: output && { ...output, text: disguise.remove(output.text) } };
      }
    },
    chat: (request, call) =>
      chat(
        http,
        chatBody(model, request, () => ({})),
        request,
        call,
      ),
  };
}

async function vllm(http: Http, model: string, { root, max_model_len }: Card, call: Call): Promise<Backend> {
  const Tokens = z.object({ tokens: z.array(z.int()) });
  const tokenize: Tokenize = async (prompt, call, options) =>
    (await http.json("/tokenize", { model, prompt, add_special_tokens: !!options?.addStart }, Tokens, call)).tokens;
  // A gateway in front of vLLM may pass on only /v1, which is enough for chat.
  const prompts = await idPrompts(tokenize, isCodestral([model, root]), call).catch((error: unknown) => {
    if (!isNotFound(error)) throw error;
  });
  return {
    model,
    format: prompts?.layout ?? "prefix-only",
    isMetered: false,
    steers: false,
    async *complete(request, call) {
      if (!prompts) throw new Failure("refused", "completion needs vLLM's /tokenize. Have its gateway pass that on");
      const prompt = await prompts.encode(request.prompt, call);
      const room = (max_model_len ?? Infinity) - prompt.length;
      if (room < 1) throw tooLong(`the prompt has ${prompt.length} tokens, and its context ${max_model_len}`);
      const fields = {
        model,
        prompt,
        max_tokens: Math.min(room, request.maxTokens),
        stop_token_ids: prompts.stops,
        logprobs: request.opening && 2,
        // Qwen's own settings have a penalty, which harms code.
        repetition_penalty: 1,
        stream_options: { include_usage: true, continuous_usage_stats: true },
      };
      yield* complete(http, fields, prompts.layout, request, call);
    },
    async *chat(request, call) {
      const body = chatBody(model, request, (reasoning) => ({ reasoning }));
      try {
        yield* chat(http, body, request, call);
      } catch (error) {
        // Older versions refuse a limit that is more than the context has left. With none, they take what is left.
        if (!(error instanceof Failure && error.kind === "too long")) throw error;
        yield* chat(http, { ...body, max_tokens: undefined }, request, call);
      }
    },
  };
}

async function* complete(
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

function chat(http: Http, body: object, { sampling }: ChatRequest, call: Call): AsyncIterable<ChatStep> {
  const options = { seed: sampling?.seed, stream_options: { include_usage: true } };
  return chatSteps(http, "/v1/chat/completions", { ...body, ...options }, call);
}

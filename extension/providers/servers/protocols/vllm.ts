import { z } from "zod";
import type { ChatRequest } from "../../../../engine/service/protocol.ts";
import type { Backend, ChatStep } from "../backend.ts";
import { chatBody, openAiChat } from "../chat/chat-completions.ts";
import { idPrompts, isCodestral } from "../completion/prompts.ts";
import type { Tokenize } from "../completion/remote-tokenizer.ts";
import { completionSteps } from "../completion/text-completions.ts";
import { Failure, isNotFound, tooLong } from "../http/failure.ts";
import type { Call, Http } from "../http/http.ts";
import { cards, type Card } from "./model-list.ts";

const Tokens = z.object({ tokens: z.array(z.int()) });

/** OpenAI's protocol, with ids for prompts. */
export async function vllm(http: Http, model: string, { root, max_model_len }: Card, call: Call): Promise<Backend> {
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
    isCurrent: async (call) =>
      (await cards(http, call)).some((it) => it.id === model && it.root === root && it.max_model_len === max_model_len),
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
      yield* completionSteps(http, fields, prompts.layout, request, call);
    },
    chat: (request, call) => chat(http, model, request, call),
  };
}

/** vLLM refuses two things that can be done without, and tells of neither beforehand. */
async function* chat(http: Http, model: string, request: ChatRequest, call: Call): AsyncIterable<ChatStep> {
  let [hasLimit, hasReasoning] = [true, true];
  for (;;) {
    const body = chatBody(model, request, (reasoning) => (hasReasoning ? { reasoning } : {}));
    try {
      yield* openAiChat(http, hasLimit ? body : { ...body, max_tokens: undefined }, request, call);
      return;
    } catch (error) {
      if (!(error instanceof Failure) || error.details.status !== 400) throw error;
      // With no limit, the reply may take what is left of the context.
      if (hasLimit && error.kind === "too long") hasLimit = false;
      // Mistral's tokenizers before v13 cannot hold the reasoning of an earlier turn.
      else if (hasReasoning && error.message.includes("ThinkChunk")) hasReasoning = false;
      else throw error;
    }
  }
}

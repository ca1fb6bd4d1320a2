import type { ChatRequest } from "../../../../engine/service/protocol.ts";
import type { CompletionRequest, CompletionStep, Dialect } from "../backend.ts";
import { chatBody, chatSteps } from "../chat/chat-completions.ts";
import { textBefore } from "../completion/prompts.ts";
import { Failure } from "../http/failure.ts";
import type { Call, Http } from "../http/http.ts";
import { cardOrName, cards, shorter, type Card } from "./model-list.ts";

/** Mistral's API refuses fields that it does not know. Its tokenizers make no control token of any text. */
export const mistral: Dialect = {
  async models(http, call) {
    const writes = ({ capabilities }: Card): boolean =>
      !!(capabilities?.completion_chat || capabilities?.completion_fim);
    return (await cards(http, call)).filter(writes).map(({ id }) => id);
  },
  async open(http, wanted, call) {
    const card = await cardOrName(http, wanted.model, call);
    const model = wanted.model ?? card.id;
    return {
      model,
      context: shorter(wanted.context, card.max_context_length),
      format: "native",
      isMetered: true,
      steers: false,
      complete(request, call) {
        if (card.capabilities?.completion_fim !== false) return complete(http, model, request, call);
        throw new Failure("refused", `${model} does not complete code there. Choose a Codestral model`);
      },
      chat: (request, call) => chatSteps(http, "/v1/chat/completions", chatRequest(model, card, request), call),
    };
  },
};

async function* complete(
  http: Http,
  model: string,
  request: CompletionRequest,
  call: Call,
): AsyncIterable<CompletionStep> {
  const { prompt, maxTokens, sampling } = request;
  const body = {
    model,
    prompt: textBefore(prompt),
    suffix: typeof prompt === "string" ? "" : prompt.suffix,
    max_tokens: maxTokens,
    temperature: sampling.temperature,
    random_seed: sampling.seed,
    stream: true,
  };
  // The reply has the form of a chat's.
  for await (const { parts, ...step } of chatSteps(http, "/v1/fim/completions", body, call)) {
    const text = parts.map((part) => (part.kind === "text" ? part.text : "")).join("");
    yield { ...step, output: text === "" ? undefined : { text } };
  }
}

/** A model that does not reason has no tokens for another's reasoning. */
function chatRequest(model: string, { capabilities }: Card, request: ChatRequest): object {
  const body = chatBody(model, request, (reasoning, text) => {
    const thinking = { type: "thinking", thinking: [{ type: "text", text: reasoning }] };
    return capabilities?.reasoning ? { content: text ? [thinking, { type: "text", text }] : [thinking] } : {};
  });
  return { ...body, random_seed: request.sampling?.seed };
}

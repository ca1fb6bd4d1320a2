import { z } from "zod";
import type { Backend, Dialect } from "../backend.ts";
import { chatBody, openAiChat } from "../chat/chat-completions.ts";
import { isCodestral, STOPS, textPrompt } from "../completion/prompts.ts";
import { completionSteps } from "../completion/text-completions.ts";
import { Disguise } from "../control-spellings.ts";
import { Failure, isNotFound } from "../http/failure.ts";
import type { Call, Http } from "../http/http.ts";
import { cardOrName, choose, modelNames, shorter, type Card } from "./model-list.ts";
import { tags, type Tag } from "./ollama.ts";
import { vllm } from "./vllm.ts";

/** The most that OpenAI's protocol allows. */
const MAX_STOPS = 4;

export const openai: Dialect = {
  models: modelNames,
  async open(http, wanted, call) {
    const card = await cardOrName(http, wanted.model, call);
    const model = wanted.model ?? card.id;
    const backend =
      card.owned_by === "vllm" ? await vllm(http, model, card, call) : await compatible(http, model, card, call);
    return { ...backend, context: shorter(wanted.context, card.max_model_len) };
  },
};

/** Sends only what OpenAI's own protocol has. The model's name is all that tells its format. */
async function compatible(http: Http, model: string, card: Card, call: Call): Promise<Backend> {
  const isOllama = await http
    .json("/api/version", undefined, z.object({ version: z.string() }), call)
    .then(Boolean, () => false);
  const forwardsTo = isOllama ? await cloudOf(http, model, card, call) : undefined;
  const layout = /qwen.*coder/i.test(model) ? "qwen" : isCodestral([model]) ? "mistral" : "prefix-only";
  return {
    model,
    format: layout,
    forwardsTo,
    isMetered: http.leavesMachine,
    steers: false,
    async *complete(request, call) {
      if (isOllama)
        throw new Failure(
          "refused",
          'it is Ollama, which makes a chat of any prompt over "openai". Choose the protocol "ollama"',
        );
      const disguise = new Disguise();
      const stop = STOPS[layout].slice(0, MAX_STOPS);
      const fields = {
        model,
        prompt: textPrompt(request.prompt, layout, disguise),
        stop: stop.length > 0 ? stop : undefined,
      };
      for await (const { output, ...step } of completionSteps(http, fields, layout, request, call)) {
        yield { ...step, output: output && { ...output, text: disguise.remove(output.text) } };
      }
    },
    chat: (request, call) =>
      openAiChat(
        http,
        chatBody(model, request, () => ({})),
        request,
        call,
      ),
  };
}

/** Ollama passes requests on to its cloud over this protocol too, so here too a model must be one that it lists. */
async function cloudOf(http: Http, model: string, card: Card, call: Call): Promise<string | undefined> {
  // Other servers imitate Ollama in part, and their own list is the one that counts.
  const listed = await tags(http, call).catch((error: unknown) => {
    if (!isNotFound(error)) throw error;
  });
  if (!listed) return undefined;
  return choose<Tag>(card.id === "" ? listed : [...listed, card], model).forwardsTo;
}

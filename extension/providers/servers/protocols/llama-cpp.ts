import { z } from "zod";
import type { CompletionRequest, CompletionStep, Dialect } from "../backend.ts";
import { chatBody, openAiChat } from "../chat/chat-completions.ts";
import { odds, Scored } from "../completion/odds.ts";
import { idPrompts, isCodestral, type IdPrompts } from "../completion/prompts.ts";
import type { Tokenize } from "../completion/remote-tokenizer.ts";
import { serverSentEvents } from "../http/framing.ts";
import type { Call, Http } from "../http/http.ts";
import { cards, choose, modelNames, shorter } from "./model-list.ts";

const Properties = z.object({ model_path: z.string(), default_generation_settings: z.object({ n_ctx: z.number() }) });
const Tokens = z.object({ tokens: z.array(z.int()) });
const Chunk = Tokens.extend({
  content: z.string(),
  stop: z.boolean(),
  stop_type: z.string().optional(),
  tokens_evaluated: z.number(),
  tokens_predicted: z.number(),
  timings: z.object({ prompt_n: z.number() }).optional(),
  completion_probabilities: z.array(Scored).optional(),
});

/** /infill knows neither Codestral's markers nor its order, so holes go to /completion as ids. */
export const llamaCpp: Dialect = {
  models: modelNames,
  async open(http, wanted, call) {
    const { id: model, meta } = choose(await cards(http, call), wanted.model);
    const properties = (call: Call): Promise<z.infer<typeof Properties>> =>
      http.json(`/props?model=${encodeURIComponent(model)}`, undefined, Properties, call);
    const tokenize: Tokenize = async (content, call, options) =>
      (await http.json("/tokenize", { model, content, add_special: !!options?.addStart }, Tokens, call)).tokens;

    const served = await properties(call);
    const prompts = await idPrompts(tokenize, isCodestral([model, served.model_path], meta?.n_params), call);
    return {
      model,
      context: shorter(wanted.context, served.default_generation_settings.n_ctx),
      format: prompts.layout,
      isMetered: false,
      steers: true,
      isCurrent: async (call) => JSON.stringify(await properties(call)) === JSON.stringify(served),
      complete: (request, call) => complete(http, model, prompts, request, call),
      chat(request, call) {
        const body = chatBody(model, request, (reasoning_content) => ({ reasoning_content }));
        return openAiChat(http, body, request, call);
      },
    };
  },
};

async function* complete(
  http: Http,
  model: string,
  prompts: IdPrompts,
  request: CompletionRequest,
  call: Call,
): AsyncIterable<CompletionStep> {
  const { prompt, maxTokens, sampling, opening } = request;
  const body = {
    model,
    prompt: await prompts.encode(prompt, call),
    n_predict: maxTokens,
    ...sampling,
    repeat_penalty: 1,
    grammar: opening && grammarFor(opening),
    n_probs: opening ? 2 : 0,
    cache_prompt: true,
    timings_per_token: true,
    stream: true,
    // The last part would otherwise repeat the prompt and the settings.
    response_fields: Object.keys(Chunk.shape),
  };
  for await (const chunk of http.stream("/completion", body, Chunk, serverSentEvents, call)) {
    const { content: text, tokens, stop, stop_type, timings } = chunk;
    const counts = {
      promptTokens: chunk.tokens_evaluated,
      computedTokens: timings?.prompt_n,
      outputTokens: chunk.tokens_predicted,
    };
    // A control token has no text, and the server would write on past most of them.
    const isMarker = tokens.some((id) => prompts.stops.includes(id));
    if (isMarker && !stop) {
      yield { ...counts, finish: "end" };
      return;
    }
    const output = text === "" ? undefined : { id: tokens[0], text, ...odds(text, chunk.completion_probabilities) };
    yield { ...counts, output, finish: stop ? (stop_type === "limit" ? "limit" : "end") : undefined };
  }
}

/** In GBNF. After a name comes the end, or ASCII other than a letter, a digit or an underscore. */
function grammarFor({ text, names = [] }: NonNullable<CompletionRequest["opening"]>): string | undefined {
  if (names.length === 0) return text === "" ? undefined : `root ::= ${literal(text)} .*`;
  return `root ::= ${literal(text)} (${names.map(literal).join(" | ")}) ([\\x01-/:-@\\x5B-\\x5E\`{-\\x7F] .*)?`;
}

function literal(text: string): string {
  const escape = (character: string): string => `\\U${character.codePointAt(0)!.toString(16).padStart(8, "0")}`;
  return `"${text.toWellFormed().replace(/\W/gu, escape)}"`;
}

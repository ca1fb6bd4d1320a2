import { ChatPrompts } from "../text/chat/chat-prompts.ts";
import type { Tokenizer } from "../text/tokenizer.ts";
import type { LoadedModel } from "./loaded-model.ts";
import type { ChatRequest, Reply, ReplyPart } from "./protocol.ts";

/** Made at a model's first chat, since many models are loaded only to complete. */
const promptsOf = new WeakMap<Tokenizer, ChatPrompts>();

export async function chat(
  { tokenizer, decoder }: Pick<LoadedModel, "tokenizer" | "decoder">,
  request: ChatRequest,
  signal: AbortSignal,
  onPart: (part: ReplyPart) => void,
  onPrefill?: (fraction: number) => void,
): Promise<Reply> {
  const prompts = promptsOf.get(tokenizer) ?? new ChatPrompts(tokenizer);
  promptsOf.set(tokenizer, prompts);
  const { maxTokens, sampling, drafts = [] } = request;
  const reply = prompts.reply(request);
  let outputTokens = 0;

  const { promptTokens, computedTokens, ...result } = await decoder.generate({
    prompt: prompts.encode(request),
    maxTokens,
    sampling,
    markers: reply.markers,
    drafting: { drafts, before: "" },
    priority: "background",
    heal: false,
    signal,
    onProgress: onPrefill,
    onOutput: ({ id }) => {
      outputTokens++;
      reply.push(id).forEach((part) => onPart(part));
    },
  });
  const finish = result.finish === "end" ? "end" : "limit";
  reply.end(finish).forEach((part) => onPart(part));
  return { finish, promptTokens, computedTokens, outputTokens };
}

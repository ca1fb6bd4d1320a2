import { sharedLength } from "../decode/prefix-cache.ts";
import { ChatPrompts } from "../text/chat/chat-prompts.ts";
import type { Conversation, Message } from "../text/conversation.ts";
import type { Tokenizer } from "../text/tokenizer.ts";
import type { LoadedModel } from "./loaded-model.ts";
import type { ChatRequest, Reply, ReplyPart } from "./protocol.ts";

/** Made at a model's first chat, since many models are loaded only to complete. */
const promptsOf = new WeakMap<Tokenizer, ChatPrompts>();
const ANOTHER_TURN: Message[] = [
  { role: "assistant", text: "Yes." },
  { role: "user", text: "Go on." },
];

export async function chat(
  { tokenizer, decoder, device }: Pick<LoadedModel, "tokenizer" | "decoder" | "device">,
  request: ChatRequest,
  signal: AbortSignal,
  onPart: (part: ReplyPart) => void,
  onPrefill?: (fraction: number) => void,
): Promise<Reply> {
  const prompts = promptsOf.get(tokenizer) ?? new ChatPrompts(tokenizer);
  promptsOf.set(tokenizer, prompts);
  const { maxTokens, sampling, drafts = [], conversation, isOneOff } = request;
  const reply = prompts.reply(request);
  const prompt = prompts.encode(request);
  let outputTokens = 0;

  const { promptTokens, computedTokens, ...result } = await decoder.generate({
    prompt,
    divergesAt: device.isRecurrent ? divergence(prompts, request, prompt) : undefined,
    conversation,
    isOneOff,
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

/** Some formats move the system prompt or the tools to each new user's turn, and so rewrite the one before. */
function divergence(prompts: ChatPrompts, { messages, tools }: Conversation, prompt: number[]): number | undefined {
  const shared = sharedLength(prompt, prompts.encode({ messages: [...messages, ...ANOTHER_TURN], tools }));
  return shared < prompt.length ? shared : undefined;
}

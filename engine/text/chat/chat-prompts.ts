import type { Conversation } from "../conversation.ts";
import { EncodingCache } from "../encoding-cache.ts";
import type { Tokenizer } from "../tokenizer.ts";
import { checkConversation } from "./check.ts";
import { chatFormat } from "./choose.ts";
import type { ChatFormat } from "./format.ts";
import { ReplyStream } from "./reply-stream.ts";
import { verbatim } from "./verbatim.ts";

/** One model's way to hold a conversation. It remembers the texts that it has encoded, so a turn costs its new ones. */
export class ChatPrompts {
  readonly format: ChatFormat;
  private readonly cache: EncodingCache;

  constructor(private readonly tokenizer: Tokenizer) {
    const format = chatFormat(tokenizer);
    if (!format) {
      throw new Error(
        "The model has no chat format that Galerne knows. Choose a Mistral, Qwen or SmolLM instruct model.",
      );
    }
    this.format = format;
    this.cache = new EncodingCache(tokenizer);
  }

  /** The prompt that asks for the next reply. */
  encode(conversation: Conversation): number[] {
    checkConversation(conversation);
    const { messages, tools = [] } = conversation;
    const { syntax } = this.format;
    if (!syntax.call && (tools.length > 0 || messages.some(({ role }) => role === "tool"))) {
      throw new Error("The model has no format for tools. Choose one that has, such as Devstral or Qwen2.5 Instruct.");
    }
    const turns = messages.map((message) =>
      message.role === "assistant" ? { ...message, verbatim: verbatim(this.tokenizer, syntax, message) } : message,
    );
    const prompt: number[] = [];
    for (const piece of this.format.layOut(turns, tools)) {
      if (typeof piece === "number") prompt.push(piece);
      else for (const token of typeof piece === "string" ? this.cache.encode(piece) : piece) prompt.push(token);
    }
    return prompt;
  }

  /** A reader for that reply. */
  reply(conversation: Conversation): ReplyStream {
    return new ReplyStream(this.tokenizer, this.format.syntax, conversation);
  }
}

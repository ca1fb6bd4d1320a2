import { hash } from "node:crypto";
import type { AssistantMessage, Message } from "../../../engine/service/protocol.ts";

const MOST_REPLIES = 1000;

export interface Recalled {
  /** The conversation as the engine has cached it. */
  messages: Message[];
  /** Notes that the next reply, of which the caller gets `shown`, was in truth `written`. */
  remember: (shown: AssistantMessage, written: Message[]) => void;
}

/**
 * A caller keeps only a reply's text and parsed calls. The engine's cache also holds its reasoning, its very tokens and
 * any corrected tries, so those are put back here. A reply is known by all that led to it, and never stands in for one
 * of another conversation.
 */
export class ReplyMemory {
  /** From the least recently used. */
  private readonly replies = new Map<string, Message[]>();

  recall(model: string, conversation: Message[]): Recalled {
    let history = model;
    const messages = conversation.flatMap((message) => {
      history = followedBy(history, message);
      const written = this.replies.get(history);
      if (written) this.keep(history, written);
      return written ?? [message];
    });
    return { messages, remember: (shown, written) => this.keep(followedBy(history, shown), written) };
  }

  private keep(history: string, written: Message[]): void {
    this.replies.delete(history);
    this.replies.set(history, written);
    if (this.replies.size > MOST_REPLIES) this.replies.delete(this.replies.keys().next().value!);
  }
}

function followedBy(history: string, message: Message): string {
  return hash("sha256", JSON.stringify([history, message]));
}

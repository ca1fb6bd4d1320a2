import { randomBytes } from "node:crypto";
import type { Conversation, ReplyPart } from "../conversation.ts";
import type { Tokenizer } from "../tokenizer.ts";
import type { ReplySyntax } from "./format.ts";
import { ReplyParser, type WrittenPart } from "./reply-parser.ts";

/** Turns the next reply of a conversation into parts for a client: calls get their ids, and parts their tokens. */
export class ReplyStream {
  private readonly parser: ReplyParser;
  private readonly usedIds: Set<string>;
  private unsent: number[] = [];

  constructor(
    tokenizer: Tokenizer,
    private readonly syntax: ReplySyntax,
    { messages, tools = [] }: Conversation,
  ) {
    this.parser = new ReplyParser(tokenizer, tools.length > 0 ? syntax : { ...syntax, call: undefined });
    this.usedIds = new Set(messages.flatMap((message) => (message.role === "tool" ? message.callId : [])));
  }

  get markers(): ReadonlySet<number> {
    return this.parser.markers;
  }

  push(token: number): ReplyPart[] {
    const written = this.parser.push([token]);
    // The token that opens a call goes out with that call, which may never be finished.
    const opensCall = this.parser.isInCall && token === this.syntax.call?.open;
    if (!opensCall) this.unsent.push(token);
    const parts = this.send(written);
    if (opensCall) this.unsent.push(token);
    return parts;
  }

  end(finish: "end" | "limit"): ReplyPart[] {
    return this.send(this.parser.end(finish));
  }

  private send(written: WrittenPart[]): ReplyPart[] {
    return written.map((part, i) => ({
      ...(part.kind === "call" ? { kind: "call", call: { ...part.call, id: this.idFor(part.call.id) } } : part),
      tokens: i === written.length - 1 ? this.unsent.splice(0) : [],
    }));
  }

  /** The model's own if that will do, since the prompt can then keep the call as it was written. */
  private idFor(written: string = ""): string {
    let id = written;
    while (!/^[A-Za-z0-9]{9}$/.test(id) || this.usedIds.has(id)) id = randomBytes(5).toString("hex").slice(1);
    this.usedIds.add(id);
    return id;
  }
}

import type { ReplyPart } from "../../engine/service/protocol.ts";
import { messageOf } from "../providers/reply.ts";
import type { Piece } from "./history/records.ts";

/** A rate over less time than this is mostly chance. */
const LEAST_MEASURED_MS = 200;

/** A reply while it is being written. */
export class ReplyDraft {
  text: string = "";
  reasoning: string = "";
  /** For a server, the number of its parts. */
  tokens: number = 0;
  private readonly unsaved: ReplyPart[] = [];
  private pieces: number = 0;
  private times?: { first: number; last: number };

  add(part: ReplyPart & { kind: "text" | "reasoning" }): void {
    this[part.kind] += part.text;
    this.tokens += part.tokens?.length ?? 1;
    this.unsaved.push(part);
    this.times = { first: this.times?.first ?? performance.now(), last: performance.now() };
  }

  /** From the first token on, so the prompt's time does not count. */
  tokensPerSecond(tokens: number = this.tokens): number | undefined {
    const ms = this.times ? this.times.last - this.times.first : 0;
    return ms < LEAST_MEASURED_MS ? undefined : Math.round(((tokens - 1) / ms) * 10_000) / 10;
  }

  /** What has been added since the last call, if anything. */
  nextPiece(turn: string): Piece | undefined {
    if (this.unsaved.length === 0) return undefined;
    const { text, reasoning = "", tokens = [] } = messageOf(this.unsaved.splice(0));
    return { type: "piece", turn, index: this.pieces++, text, reasoning, tokens };
  }
}

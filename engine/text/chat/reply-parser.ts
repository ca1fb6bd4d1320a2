import type { Tokenizer } from "../tokenizer.ts";
import { readCalls, type WrittenCall } from "./call-text.ts";
import type { ReplySyntax } from "./format.ts";
import { part, Prose, type ProsePart } from "./prose.ts";

export type WrittenPart = ProsePart | { kind: "call"; call: WrittenCall };
type Field = "name" | "id" | "arguments";

/** Reads a reply from its tokens. Only control tokens make a call, so the same characters in text do not. */
export class ReplyParser {
  /** The control tokens that a reply may hold. */
  readonly markers: ReadonlySet<number>;
  private readonly utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
  private readonly prose: Prose;
  private dropsSpace: boolean;
  private thinking: boolean = false;
  /** The call that is being written. One that is JSON is all in its `name`. */
  private call?: Partial<Record<Field, string>> & { field: Field };

  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly syntax: ReplySyntax,
  ) {
    const { call, think } = syntax;
    const markers = [call?.open, call?.close, call?.id, call?.arguments, think?.open, think?.close];
    this.markers = new Set(markers.filter((token) => token !== undefined));
    this.prose = new Prose(call?.close !== undefined);
    this.dropsSpace = syntax.leadingSpace;
  }

  get isInCall(): boolean {
    return this.call !== undefined;
  }

  /** The tokens that would end the reasoning, if it is still open. */
  get closer(): number[] {
    const { think } = this.syntax;
    return think && this.thinking ? [think.close] : this.tokenizer.encode(this.prose.closer, { continuation: true });
  }

  /** The parts that `tokens` complete. */
  push(tokens: readonly number[]): WrittenPart[] {
    const parts: WrittenPart[][] = [];
    let bytes = "";
    for (const token of tokens) {
      if (this.markers.has(token)) parts.push(this.write(bytes), this.mark(token));
      bytes = this.markers.has(token) ? "" : bytes + this.tokenizer.bytes(token)!;
    }
    return [...parts.flat(), ...this.write(bytes)];
  }

  /** The parts that remain. A call that the model did not get to end is not among them. */
  end(finish: "end" | "limit"): WrittenPart[] {
    return [...(finish === "end" ? this.endCall() : []), ...this.prose.flush()];
  }

  private write(bytes: string): WrittenPart[] {
    const spaced = this.dropsSpace && bytes.startsWith(" ");
    this.dropsSpace &&= bytes === "";
    const text = this.utf8.decode(Buffer.from(bytes.slice(spaced ? 1 : 0), "latin1"), { stream: true });
    if (!this.call) return this.thinking ? part("reasoning", text) : this.prose.push(text);
    this.call[this.call.field] = (this.call[this.call.field] ?? "") + text;
    return [];
  }

  private mark(token: number): WrittenPart[] {
    const { call, think } = this.syntax;
    if (token === call?.id || token === call?.arguments) {
      if (this.call) this.call.field = token === call.id ? "id" : "arguments";
      return [];
    }
    const parts = [...this.endCall(), ...this.prose.flush({ atCall: token === call?.open || token === call?.close })];
    this.thinking = token === think?.open;
    if (token === call?.open) this.call = { field: "name" };
    return parts;
  }

  private endCall(): WrittenPart[] {
    if (!this.call) return [];
    const { field, name = "", id, arguments: written = "" } = this.call;
    this.call = undefined;
    const { calls, rest } =
      field === "name" ? readCalls(name) : { calls: [{ name: name.trim(), arguments: written.trim(), id }], rest: "" };
    const whole = calls.map((call) => ({ ...call, arguments: call.arguments || "{}" }));
    return [...whole.map((call) => ({ kind: "call" as const, call })), ...part("text", rest)];
  }
}

export interface ProsePart {
  kind: "text" | "reasoning";
  text: string;
}

const OPEN = "<think>";
const CLOSE = "</think>";

/** Parts the reasoning that a reply opens with, in plain `<think>` tags, from its text. Later tags are only text. */
export class Prose {
  private state: "undecided" | "reasoning" | "text" = "undecided";
  /** What may yet turn out to be a tag, or the line break before one. */
  private held: string = "";
  private skipsLineBreaks: boolean = false;

  /** `beforeCalls` says whether a line break may be the start of a call. */
  constructor(private readonly beforeCalls: boolean) {}

  /** What would end the reasoning, if it is still open. */
  get closer(): string {
    return this.state === "reasoning" ? `\n${CLOSE}\n` : "";
  }

  push(text: string): ProsePart[] {
    this.held += text;
    if (this.state === "undecided") {
      const start = this.held.trimStart();
      if (start.startsWith(OPEN)) this.enter("reasoning", start.slice(OPEN.length));
      else if (OPEN.startsWith(start)) return [];
      else this.state = "text";
    }
    if (this.skipsLineBreaks) this.held = this.held.replace(/^\n+/, "");
    this.skipsLineBreaks &&= this.held === "";
    if (this.state === "text") return this.release(this.beforeCalls ? this.startOfPartial("\n") : this.held.length);

    const close = this.held.indexOf(CLOSE);
    if (close < 0) return this.release(Math.min(this.startOfPartial(CLOSE), this.startOfPartial(`\n${CLOSE}`)));
    const reasoning = part("reasoning", this.held.slice(0, close).replace(/\n$/, ""));
    this.enter("text", this.held.slice(close + CLOSE.length));
    return [...reasoning, ...this.push("")];
  }

  /** Gives what was held back. Whatever is pushed later is text. */
  flush({ atCall = false }: { atCall?: boolean } = {}): ProsePart[] {
    const isLayout = atCall && this.beforeCalls;
    if (isLayout) this.held = this.held.replace(/\n$/, "");
    const parts = this.release(this.held.length);
    if (atCall || this.state === "undecided") this.state = "text";
    this.skipsLineBreaks = isLayout;
    return parts;
  }

  private enter(state: "reasoning" | "text", rest: string): void {
    [this.state, this.held, this.skipsLineBreaks] = [state, rest, true];
  }

  private release(length: number): ProsePart[] {
    const text = this.held.slice(0, length);
    this.held = this.held.slice(length);
    return part(this.state === "reasoning" ? "reasoning" : "text", text);
  }

  /** Where the held text ends with a beginning of `tag`, or else its length. */
  private startOfPartial(tag: string): number {
    let start = Math.max(0, this.held.length - tag.length);
    while (!tag.startsWith(this.held.slice(start))) start++;
    return start;
  }
}

export function part(kind: ProsePart["kind"], text: string): ProsePart[] {
  return text === "" ? [] : [{ kind, text }];
}

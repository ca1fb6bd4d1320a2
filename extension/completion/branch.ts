import type { Generation, Hole, Usage } from "../../engine/service/protocol.ts";
import type { Provider, Request } from "../providers/provider.ts";
import { judgeBlock, judgeLine, type Block, type Token, type Verdict } from "./stop-rules.ts";
import { SUPERSEDED } from "./superseded.ts";

const MAX_TOKENS = { line: 64, block: 256 };

export interface Seed {
  /** The line from whose start all of a branch's texts count. */
  line: number;
  /** What the user must have typed for the branch to apply. */
  typed: string;
  /** What is assumed to follow that, before the model takes over. */
  assumed: Token[];
  /** Ends in `typed` and `assumed`. */
  hole: Hole;
  block?: Block;
  /** What its output is held to, if the provider can do that. */
  names?: string[];
}

/** One way in which the text may go on, as far as the model has written it. */
export class Branch {
  readonly tokens: Token[];
  text: string;
  usage?: Usage;
  ms: number = 0;
  error?: Error;
  /** Whether a newer need cut it short. */
  wasCancelled: boolean = false;
  private finish?: Generation["finish"];
  private readonly running = new AbortController();
  private change: PromiseWithResolvers<void> = Promise.withResolvers();

  constructor(readonly seed: Seed) {
    this.tokens = [...seed.assumed];
    this.text = seed.typed + textOf(seed.assumed);
  }

  /** The lines between the frame's start and its own, as they were when it was written. */
  get lead(): string {
    const { hole, typed, assumed } = this.seed;
    return hole.typed.slice(0, hole.typed.length - typed.length - textOf(assumed).length);
  }

  get isRunning(): boolean {
    return !this.running.signal.aborted;
  }

  /** Resolves when there is more output, or there will be none. */
  get changed(): Promise<void> {
    return this.change.promise;
  }

  /** Has the model write until the stop rules have a verdict. */
  async grow(provider: Provider, least: number, hints: Pick<Request, "drafts" | "ahead">): Promise<void> {
    const { hole, block, names } = this.seed;
    const [given, started] = [this.text, performance.now()];
    const request = { prompt: hole, maxTokens: MAX_TOKENS[block ? "block" : "line"], oneLine: !block, names, ...hints };
    try {
      const { finish, ...usage } = await provider.generate(
        request,
        (token) => {
          if (!this.isRunning) return;
          this.tokens.push(token);
          this.text += token.text;
          [this.usage, this.ms] = [token.usage, performance.now() - started];
          if (this.verdict(given, least)) this.running.abort(SUPERSEDED);
          this.notify();
        },
        this.running.signal,
      );
      if (this.isRunning) [this.finish, this.usage, this.ms] = [finish, usage, performance.now() - started];
    } catch (error) {
      if (this.isRunning) this.error = error as Error;
    }
    this.running.abort(SUPERSEDED);
    this.notify();
  }

  cancel(): void {
    this.wasCancelled ||= this.isRunning;
    this.running.abort(SUPERSEDED);
    this.notify();
  }

  /** Whether the user, having typed `typed` from the start of its line, is on this branch. */
  covers(typed: string): boolean {
    return typed.startsWith(this.seed.typed) && this.text.startsWith(typed);
  }

  /** What to offer after `typed`, which it covers. */
  verdict(typed: string, least: number): Verdict {
    const { block, typed: start } = this.seed;
    const whole = block && judgeBlock(this.tokens, this.finish, least, block);
    if (block && typed === start) return whole;
    const offset = typed.length - start.length;
    if (whole && "text" in whole && offset < whole.text.length) return { ...whole, text: whole.text.slice(offset) };
    return judgeLine(this.tokensAfter(typed), this.finish, least);
  }

  /** A token of which a part has been typed is taken as certain. */
  tokensAfter(typed: string): Token[] {
    let skip = typed.length - this.seed.typed.length;
    return this.tokens.flatMap((token) => {
      if (skip <= 0) return [token];
      const text = token.text.slice(skip);
      skip -= token.text.length;
      return text === "" ? [] : [{ text }];
    });
  }

  private notify(): void {
    this.change.resolve();
    this.change = Promise.withResolvers();
  }
}

export function textOf(tokens: readonly Token[]): string {
  return tokens.map(({ text }) => text).join("");
}

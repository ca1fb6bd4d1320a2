import type { Hole } from "../../../engine/service/protocol.ts";
import { splitLine, type Cursor } from "../../../extension/completion/cursor.ts";
import { BUDGETS } from "../../../extension/completion/budget.ts";
import { Frame } from "../../../extension/completion/frame.ts";
import { silence, type Answer, type Client } from "./client.ts";
import type { LlamaServer } from "./llama-server.ts";
import type { Prompter } from "./prompter.ts";

/** One slot, or a request sent before the server notices a cancel would start cold in another. */
export const BEST_CLIENT_FLAGS = ["--parallel", "1", "--ctx-size", "4096"];
export const GREEDY_LINE = { n_predict: 64, samplers: ["top_k"], top_k: 1, cache_prompt: true };

/** One request. `text` is what was typed into its hole, and the rest of the line as far as it has come. */
interface Attempt {
  hole: Hole;
  text: string;
  computedTokens: number;
  hasBegun: boolean;
  cancel: AbortController;
}

/**
 * The most that a client gets from llama-server without reading other files: a frozen prompt, healing by grammar, one
 * greedy line, cancellation, a type-through cache that includes the running request, and prefill when the cursor lands.
 */
export class BestClient implements Client {
  private readonly finished: Attempt[] = [];
  /** By path. Galerne's own, so the window is the same and stays frozen over as many lines. */
  private readonly frames = new Map<string, Frame>();
  private running?: { attempt: Attempt; ended: Promise<void> };
  private wanted?: Hole;

  constructor(
    private readonly server: LlamaServer,
    private readonly prompter: Prompter,
  ) {}

  moved(cursor: Cursor): void {
    // A failure here comes again at the first keystroke.
    this.suggest(cursor).catch(() => {});
  }

  async suggest(cursor: Cursor): Promise<Answer> {
    if (!this.frames.get(cursor.path)?.fits(cursor)) this.frames.set(cursor.path, new Frame(cursor, BUDGETS.gpu, []));
    const hole = (this.wanted = this.frames.get(cursor.path)!.holeFor(cursor));
    for (let hasWaited = false; ; hasWaited = true) {
      if (this.wanted !== hole) throw new Error("a later keystroke took over");
      const known = this.finished.findLast((attempt) => answers(attempt, hole));
      if (known) return reconciled(known.text.slice(hole.typed.length), cursor, hasWaited ? known.computedTokens : 0);
      if (this.running) this.cancelIfStale(this.running.attempt);
      await (this.running ??= this.start(hole)).ended;
    }
  }

  private start(hole: Hole): NonNullable<BestClient["running"]> {
    const attempt = { hole, text: hole.typed, computedTokens: 0, hasBegun: false, cancel: new AbortController() };
    const ended = this.read(attempt).then(
      () => void this.finished.push(attempt),
      (error: unknown) => {
        if (!attempt.cancel.signal.aborted) throw error;
      },
    );
    return { attempt, ended: ended.finally(() => (this.running = undefined)) };
  }

  private async read(attempt: Attempt): Promise<void> {
    const { tokens, owed } = this.prompter.healed(attempt.hole);
    // At the very start of a file, a model with no BOS and no FIM markers has nothing to go on.
    if (tokens.length === 0) return;
    const request = {
      ...GREEDY_LINE,
      prompt: tokens,
      grammar: owed ? `root ::= "${[...owed].map(escaped).join("")}" .*` : undefined,
      // Healing may take off a line break, which must not end the output. Then the line is ended from here.
      stop: owed.includes("\n") ? [] : ["\n"],
      timings_per_token: true,
    };
    let output = "";
    for await (const { content, timings } of this.server.stream("/completion", request, attempt.cancel.signal)) {
      const [rest, next] = (output += content).slice(owed.length).split(/\r?\n/);
      attempt.text = attempt.hole.typed + rest!;
      attempt.computedTokens = timings?.prompt_n ?? attempt.computedTokens;
      attempt.hasBegun = true;
      if (next !== undefined) return;
      this.cancelIfStale(attempt);
    }
  }

  /** The server cannot stop before its first token, so cancelling sooner would only queue stale requests behind it. */
  private cancelIfStale(attempt: Attempt): void {
    if (attempt.hasBegun && !answers(attempt, this.wanted!)) attempt.cancel.abort();
  }
}

/** Whether all that was typed since the request is what the model wrote. */
function answers({ hole: asked, text }: Attempt, { path, prefix, suffix, typed }: Hole): boolean {
  const isSameHole = asked.path === path && asked.prefix === prefix && asked.suffix === suffix;
  return isSameHole && typed.startsWith(asked.typed) && text.startsWith(typed);
}

/** The model's line takes the place of those closers after the cursor that it holds too. */
function reconciled(rest: string, cursor: Cursor, computedTokens: number): Answer {
  const { after } = splitLine(cursor);
  const text = rest.trimEnd();
  if (after.startsWith(text)) return silence(computedTokens);
  const replaces = [...text].reduce((count, character) => count + Number(character === after[count]), 0);
  return { text, replaces, computedTokens };
}

function escaped(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
}

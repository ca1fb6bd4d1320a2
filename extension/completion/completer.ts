import pLimit from "p-limit";
import type { Context, Source } from "../context/context.ts";
import type { Provider } from "../providers/provider.ts";
import { Branch } from "./branch.ts";
import type { Budget } from "./budget.ts";
import { splitLine, textFrom, type Cursor } from "./cursor.ts";
import { applyFilters } from "./filters/all.ts";
import { guidanceAt, type Guidance } from "./guidance.ts";
import { Lookahead } from "./lookahead.ts";
import { Refusals } from "./refusal.ts";
import type { Site } from "./site.ts";
import { Sites } from "./sites.ts";
import { restoreTabs, withSpaces } from "./tabs.ts";
import { NO_WORK, silence, type Completion, type Trace } from "./trace.ts";

/** A line that the model gives less of a chance than this is not shown, unless the user asks. */
const LEAST_CONFIDENCE = 0.02;
/** How long the parser and the index may hold a request up. */
const PATIENCE_MS = { typing: 15, manual: 2000 };

export interface CompleterOptions {
  /** Whether work may be done ahead of need just now. */
  mayWorkAhead?: () => boolean;
  /** These two are for the benchmark, which measures what each part adds. */
  without?: readonly Source[];
  off?: readonly ("steering" | "silence")[];
}

/** Answers keystrokes: from a branch that the model has written already if one fits, and otherwise from a new one. */
export class Completer {
  private readonly refusals = new Refusals();
  private readonly sites: Sites;
  private readonly lookahead: Lookahead;
  private readonly least: number;
  /** Requests take their turn in the order of the keystrokes, whichever of them the parser answers first. */
  private readonly inOrder = pLimit(1);
  /** The text that was last asked about, and the branch that was started for it, if one was. */
  private latest: { text?: string; started?: Branch } = {};

  constructor(
    private readonly provider: Provider,
    private readonly context: Context,
    budget: Budget,
    private readonly options: CompleterOptions = {},
  ) {
    this.least = options.off?.includes("silence") ? 0 : LEAST_CONFIDENCE;
    this.sites = new Sites(context, budget, options.without);
    this.lookahead = new Lookahead(provider, this.sites, this.refusals, this.least, options.mayWorkAhead);
  }

  /** Aborting `signal` only stops the wait. The model goes on until a later call has no use for what it is writing. */
  async suggest(
    original: Cursor,
    { manual = false, signal }: { manual?: boolean; signal?: AbortSignal } = {},
  ): Promise<Completion> {
    const least = manual ? 0 : this.least;
    this.lookahead.typed(original);
    for (;;) {
      const chosen = await this.inOrder(() => this.choose(original, least, manual, signal));
      if (typeof chosen === "string") return silence(chosen);

      const { cursor, site, branch, guidance } = chosen;
      const typed = textFrom(branch.seed.line, cursor);
      while (branch.isRunning && !branch.verdict(typed, least)) await branch.changed;
      signal?.throwIfAborted();
      if (branch.error) throw branch.error;
      const verdict = branch.verdict(typed, least);
      if (!verdict && branch.wasCancelled) return silence("the text or the cursor changed before the model answered");
      // A branch that was under way for another need has stopped short of this one.
      if (!verdict && !chosen.isNew) continue;
      if (!verdict) return silence("the model's output broke off");

      site.followed = branch;
      this.lookahead.branchOut(site, branch, typed);
      const trace = this.trace(site, branch, guidance, "confidence" in verdict ? verdict.confidence : undefined);
      const outcome = "reason" in verdict ? verdict : applyFilters(verdict, cursor);
      return "reason" in outcome
        ? { ...outcome, trace }
        : { ...outcome, text: restoreTabs(outcome.text, original), trace };
    }
  }

  /** The cursor has moved without typing. */
  moved(cursor: Cursor): void {
    this.lookahead.moved(cursor);
  }

  /** Does at once what a pause at `cursor` would: chooses snippets, and has the prompt computed. */
  prepare(cursor: Cursor): Promise<void> {
    return this.lookahead.prepare(cursor);
  }

  /** Stops all work until the next call. */
  stop(): void {
    this.lookahead.stop();
  }

  /** The branch that will answer, or the reason why none may. */
  private async choose(
    original: Cursor,
    least: number,
    manual: boolean,
    signal: AbortSignal | undefined,
  ): Promise<{ cursor: Cursor; site: Site; branch: Branch; guidance: Guidance; isNew: boolean } | string> {
    signal?.throwIfAborted();
    const refusal = await this.refusals.why(original);
    if (refusal) return refusal;
    const patienceMs = PATIENCE_MS[manual ? "manual" : "typing"];
    const [site, guidance] = await Promise.all([
      this.sites.at(original, patienceMs, !manual && (this.options.mayWorkAhead?.() ?? true)),
      guidanceAt(this.context, original, patienceMs),
    ]);
    if (this.options.off?.includes("steering")) delete guidance.names;

    const cursor = withSpaces(original);
    const { before } = splitLine(cursor);
    const text = `${cursor.path}:${cursor.line}:${before}`;
    if (text !== this.latest.text) this.latest = { text };
    const found = site.find(cursor, guidance, least);
    if (found) return { cursor, site, branch: found, guidance, isNew: false };

    const branch = new Branch({
      line: cursor.line,
      typed: before,
      assumed: [],
      hole: site.frame.holeFor(cursor),
      ...guidance,
    });
    this.lookahead.yieldTo(branch);
    void branch.grow(this.provider, least, { drafts: site.drafts });
    site.add((this.latest.started = branch));
    return { cursor, site, branch, guidance, isNew: true };
  }

  private trace({ frame }: Site, branch: Branch, { names }: Guidance, confidence: number | undefined): Trace {
    const { hole, block, typed } = branch.seed;
    const output = branch.text.slice(typed.length);
    const details = { hole, snippets: frame.snippets, output, modelMs: branch.ms, confidence, isBlock: !!block };
    const work =
      branch === this.latest.started ? { ...branch.usage, origin: "model" as const } : { origin: "cache" as const };
    return { ...NO_WORK, device: branch.usage?.device, ...work, details: { ...details, names: names?.length } };
  }
}

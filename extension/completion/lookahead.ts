import type { Provider } from "../providers/provider.ts";
import { Branch } from "./branch.ts";
import type { Cursor } from "./cursor.ts";
import { forecast } from "./forecast.ts";
import type { Refusals } from "./refusal.ts";
import type { Site } from "./site.ts";
import type { Sites } from "./sites.ts";
import { SUPERSEDED } from "./superseded.ts";
import { withSpaces } from "./tabs.ts";

/** How long the cursor must stay put to be at rest. */
const REST_MS = { afterMove: 120, afterKey: 500 };
/** Someone who has not typed for this long is reading, and needs nothing prepared. */
const IDLE_MS = 5 * 60_000;
const BRANCHES_PER_KEY = 3;

/** Uses the gaps between keystrokes for what will be needed next, and gives way the moment that something is needed. */
export class Lookahead {
  private lastKey: number = Date.now();
  private restTimer?: NodeJS.Timeout;
  /** The engine runs one of these at a time. */
  private growing?: Branch;
  private prefilling = new AbortController();
  private plan?: object;

  constructor(
    private readonly provider: Provider,
    private readonly sites: Sites,
    private readonly refusals: Refusals,
    private readonly least: number,
    private readonly isAllowed: () => boolean = () => true,
  ) {}

  typed(cursor: Cursor): void {
    this.lastKey = Date.now();
    this.prefilling.abort(SUPERSEDED);
    this.restLater(cursor, REST_MS.afterKey);
  }

  moved(cursor: Cursor): void {
    this.stop();
    if (Date.now() - this.lastKey < IDLE_MS) this.restLater(cursor, REST_MS.afterMove);
  }

  /** Cancels whatever else the engine is doing. */
  yieldTo(branch: Branch | undefined): void {
    this.plan = undefined;
    this.prefilling.abort(SUPERSEDED);
    this.growing?.cancel();
    this.growing = branch;
  }

  stop(): void {
    clearTimeout(this.restTimer);
    this.yieldTo(undefined);
  }

  /** Grows the likeliest branches off `parent`, one after another. */
  branchOut(site: Site, parent: Branch, typed: string): void {
    const plan = (this.plan = {});
    const grow = async (): Promise<void> => {
      for (const seed of forecast(parent, typed).slice(0, BRANCHES_PER_KEY)) {
        await this.quiet();
        if (this.plan !== plan) return;
        // A branch of the last frame would have the engine switch back to that one's prompt.
        if (site.has(seed, this.least) || !site.frame.made(seed.hole)) continue;
        site.add((this.growing = new Branch(seed)));
        await this.growing.grow(this.provider, this.least, { drafts: [parent.text], ahead: true });
      }
    };
    if (this.isAllowed()) void grow();
  }

  /** The site goes on with its old frame until the new one is computed, so no keystroke waits for the change. */
  async prepare(cursor: Cursor): Promise<void> {
    this.prefilling.abort(SUPERSEDED);
    const { signal } = (this.prefilling = new AbortController());
    if (await this.refusals.whyNow(cursor)) return;
    const { site, frame } = await this.sites.review(cursor, signal);
    await this.quiet();
    signal.throwIfAborted();
    this.plan = undefined;
    const request = { prompt: frame.holeFor(withSpaces(cursor)), maxTokens: 0, ahead: true };
    await this.provider.generate(request, () => {}, signal);
    signal.throwIfAborted();
    site.frame = frame;
  }

  private restLater(cursor: Cursor, ms: number): void {
    clearTimeout(this.restTimer);
    // A failure here comes again when a keystroke needs the engine, and is reported then.
    this.restTimer = setTimeout(() => void (this.isAllowed() && this.prepare(cursor).catch(() => {})), ms);
  }

  private async quiet(): Promise<void> {
    while (this.growing?.isRunning) await this.growing.changed;
  }
}

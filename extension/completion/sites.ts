import type { Context, Source } from "../context/context.ts";
import type { Budget } from "./budget.ts";
import type { Cursor } from "./cursor.ts";
import { within } from "./deadline.ts";
import { Frame } from "./frame.ts";
import { Site } from "./site.ts";
import { snippetsAt, stillServe } from "./snippets.ts";
import { withSpaces } from "./tabs.ts";

/** As many as the engine keeps prompts for. */
const FILES_REMEMBERED = 4;
/** At a pause, a middle of more lines than this moves into the prefix. */
const COMFORTABLE_MIDDLE = 12;
const ONE_CHANCE_MS = 300;

/** The last site in each of the last few files, so that going back to one finds its prompt unchanged. */
export class Sites {
  private readonly byPath = new Map<string, Site>();

  constructor(
    private readonly context: Context,
    private readonly budget: Budget,
    private readonly without?: readonly Source[],
  ) {}

  /**
   * The site for a keystroke. If a pause will review it, a new one keeps the file's last snippets, which the engine has
   * computed. Otherwise this is the one chance to choose them, and that is worth a wait.
   */
  async at(cursor: Cursor, patienceMs: number, willBeReviewed: boolean): Promise<Site> {
    const known = this.fitting(cursor);
    if (known) return this.remember(cursor, known);
    const inherited = willBeReviewed ? this.byPath.get(cursor.path)?.frame.snippets : undefined;
    const waitMs = willBeReviewed ? patienceMs : Math.max(patienceMs, ONE_CHANCE_MS);
    const snippets =
      inherited ?? (await within(waitMs, snippetsAt(this.context, cursor, this.budget, this.without))) ?? [];
    return this.remember(cursor, new Site(new Frame(withSpaces(cursor), this.budget, snippets)));
  }

  /** The site for a cursor at rest, and the frame that it should have from now on, which may be the one it has. */
  async review(cursor: Cursor, signal: AbortSignal): Promise<{ site: Site; frame: Frame }> {
    const wanted = await snippetsAt(this.context, cursor, this.budget, this.without);
    const current = this.byPath.get(cursor.path)?.frame.snippets;
    const snippets = current && stillServe(current, wanted) ? current : wanted;
    signal.throwIfAborted();

    const known = this.fitting(cursor);
    const isGood = known?.frame.snippets === snippets && cursor.line - known.frame.line <= COMFORTABLE_MIDDLE;
    const frame = isGood ? known.frame : new Frame(withSpaces(cursor), this.budget, snippets);
    return { site: this.remember(cursor, known ?? new Site(frame)), frame };
  }

  private fitting(cursor: Cursor): Site | undefined {
    const site = this.byPath.get(cursor.path);
    return site?.frame.fits(withSpaces(cursor)) ? site : undefined;
  }

  private remember({ path }: Cursor, site: Site): Site {
    this.byPath.delete(path);
    this.byPath.set(path, site);
    if (this.byPath.size > FILES_REMEMBERED) this.byPath.delete(this.byPath.keys().next().value!);
    return site;
  }
}

import { textOf, type Branch, type Seed } from "./branch.ts";
import { textFrom, type Cursor } from "./cursor.ts";
import type { Frame } from "./frame.ts";
import type { Guidance } from "./guidance.ts";

const MAX_BRANCHES = 32;
const DRAFTS = 3;

/** A place where the user is typing: its prompt, and all that the model has written for it. */
export class Site {
  /** The branch that was offered last. It goes on being offered for as long as the user follows it. */
  followed?: Branch;
  /** The newest first. */
  private readonly branches: Branch[] = [];

  /** A pause may replace `frame` with a better one, and the branches outlast that. */
  constructor(public frame: Frame) {}

  add(branch: Branch): void {
    this.branches.unshift(branch);
    this.branches.splice(MAX_BRANCHES);
  }

  has({ line, typed, assumed, hole }: Seed, least: number): boolean {
    const text = typed + textOf(assumed);
    return this.branches.some(
      (it) => it.seed.line === line && it.lead + text === hole.typed && it.covers(text) && it.verdict(text, least),
    );
  }

  /** A branch that answers for `cursor`, or that may once it has grown. */
  find(cursor: Cursor, { block, names }: Guidance, least: number): Branch | undefined {
    const candidates = this.followed ? [this.followed, ...this.branches] : this.branches;
    return candidates.find((branch) => {
      const { line, typed: start, assumed } = branch.seed;
      if (line > cursor.line || (block && !branch.seed.block)) return false;
      const typed = textFrom(line, cursor);
      // A runner-up applies only once the user has chosen it over the favourite.
      if (!branch.covers(typed) || (assumed.length > 0 && typed === start)) return false;
      const { lead } = branch;
      if (textFrom(line - (lead.split("\n").length - 1), cursor) !== lead + typed) return false;
      const name = /^([\p{L}\p{N}_$]*)[^\p{L}\p{N}_$]/u.exec(branch.text.slice(typed.length))?.[1];
      // Asking again would only give the same from a server that cannot be steered.
      const wasSteered = branch.seed.names !== undefined && typed === start;
      if (names && !wasSteered && name !== undefined && !names.includes(name)) return false;
      return branch.isRunning || branch.verdict(typed, least) !== undefined;
    });
  }

  /** The end of a suggestion that missed often still holds. */
  get drafts(): string[] {
    return [...new Set([this.followed, ...this.branches])].flatMap((branch) => branch?.text ?? []).slice(0, DRAFTS);
  }
}

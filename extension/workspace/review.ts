import { merge } from "./text/merge.ts";
import type { Change } from "./workspace.ts";

const CHANGED = "The file has changed meanwhile.";

/** A change that waits for the user's word. */
export interface Proposal extends Change {
  /** Where it comes from, as in "Add Types". */
  title: string;
  /** What the user should know before accepting it. */
  warning?: string;
}

/** `text` is the proposal's `after` as the user left it. It has been applied. */
export type Verdict = { isAccepted: true; text: string } | { isAccepted: false };

/** Shows a diff that the user can alter, and applies it if they accept. */
export type Review = (proposal: Proposal) => Promise<Verdict>;

/** `proposal` made anew for a file that now holds `current`, with both versions of the lines on which they collide. */
export function afterCollision(proposal: Proposal, current: string | undefined): Proposal {
  const { before = "", after } = proposal;
  if (current === undefined) return { ...proposal, before: current, warning: "The file has been deleted meanwhile." };
  if (after === undefined) return { ...proposal, before: current, warning: CHANGED };
  const { text, collidesAt } = merge(before, current, after);
  const warning = collidesAt === undefined ? CHANGED : "The file changed here too. Keep what you want, then accept.";
  return { ...proposal, before: current, after: text, warning };
}

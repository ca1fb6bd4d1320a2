import type { Change } from "./workspace.ts";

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

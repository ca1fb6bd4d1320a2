import type { Cursor } from "../cursor.ts";

export interface Suggestion {
  text: string;
  /** How many characters after the cursor it replaces. */
  replaces: number;
}

/** Why there is no suggestion, as a clause for the user. */
export interface Silence {
  reason: string;
}

export interface Situation {
  cursor: Cursor;
  /** The cursor's line, on either side of it. */
  before: string;
  after: string;
  /** Whether the model ended the hole, and not only its line. */
  endsHole: boolean;
}

/** One rule between the model's output and the editor. It passes a suggestion on, mends it, or drops it and says why. */
export type Filter = (suggestion: Suggestion, situation: Situation) => Suggestion | Silence;

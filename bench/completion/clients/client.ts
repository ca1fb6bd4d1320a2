import { splitLine, type Cursor } from "../../../extension/completion/cursor.ts";
import type { TextEdit } from "../../../extension/text/position.ts";

/** A suggestion, or with an empty `text` the decision to stay silent. */
export interface Answer {
  text: string;
  /** How many characters after the cursor it takes the place of. */
  replaces: number;
  /** The prompt tokens that were computed for this answer while it was waited for. */
  computedTokens: number;
  reason?: string;
}

/** A completion extension, as an editor sees it. */
export interface Client {
  open?(path: string, text: string): void;
  edit?(path: string, edit: TextEdit): void;
  /** The cursor jumped, perhaps to another file. */
  moved(cursor: Cursor): void;
  /** May reject once `signal` is aborted. */
  suggest(cursor: Cursor, signal: AbortSignal): Promise<Answer>;
  dispose?(): void;
}

export function silence(computedTokens: number = 0): Answer {
  return { text: "", replaces: 0, computedTokens };
}

/** First-line exact match: whether accepting the answer would leave the cursor's line as `target`. */
export function isRight(cursor: Cursor, { text, replaces }: Answer, target: string): boolean {
  const { before, after } = splitLine(cursor);
  return text !== "" && (before + text + after.slice(replaces)).split(/\r?\n/)[0]!.trimEnd() === target.trimEnd();
}

import { isOnlyClosers } from "../cursor.ts";
import type { Filter } from "./filter.ts";

const QUOTES = "\"'`";

/**
 * The model writes the line to its end, closers included. Those that the editor has put after the cursor are replaced
 * where the model wrote them too, and otherwise stay.
 */
export const closers: Filter = ({ text: output }, { after }) => {
  if (!isOnlyClosers(after)) return { text: output, replaces: 0 };
  const awaited: string[] = after.match(/\s*\S/g) ?? [];
  const own = new OpenPairs();
  let [text, replaces] = ["", 0];
  for (const [piece] of output.trimEnd().matchAll(/\\?[^]/gu)) {
    const next = awaited[0];
    if (own.isEmpty && next?.trim() === piece) {
      // An editor can only show a suggestion that keeps all it replaces, spaces included.
      text = (next === piece ? text : text.trimEnd()) + next;
      replaces += awaited.shift()!.length;
      continue;
    }
    const isInUsersString = next !== undefined && QUOTES.includes(next.trim());
    if (!isInUsersString) own.follow(piece);
    text += piece;
  }
  return { text, replaces };
};

/** The brackets and the string that the model has opened itself. */
class OpenPairs {
  private depth: number = 0;
  private quote?: string;

  get isEmpty(): boolean {
    return this.depth === 0 && this.quote === undefined;
  }

  follow(piece: string): void {
    if (this.quote !== undefined) this.quote = piece === this.quote ? undefined : this.quote;
    else if (QUOTES.includes(piece)) this.quote = piece;
    else if ("([{".includes(piece)) this.depth++;
    else if (")]}".includes(piece)) this.depth = Math.max(0, this.depth - 1);
  }
}

import { isOnlyClosers } from "../cursor.ts";
import type { Filter } from "./filter.ts";
import { CLOSERS, OPENERS, piecesOf } from "./pieces.ts";

/**
 * The model writes the line to its end, closers included. Those that the editor has put after the cursor are replaced
 * where the model wrote them too, and otherwise stay.
 */
export const closers: Filter = ({ text: output }, { after }) => {
  if (!isOnlyClosers(after)) return { text: output, replaces: 0 };
  const awaited: string[] = after.match(/\s*\S/g) ?? [];
  const isInUsersString = (): boolean => /["'`]/.test(awaited[0] ?? "");
  let [text, replaces, depth] = ["", 0, 0];
  for (const piece of piecesOf(output.trimEnd(), isInUsersString)) {
    const next = awaited[0];
    if (depth === 0 && next?.trim() === piece) {
      // An editor can only show a suggestion that keeps all it replaces, spaces included.
      text = (next === piece ? text : text.trimEnd()) + next;
      replaces += awaited.shift()!.length;
      continue;
    }
    if (!isInUsersString())
      depth = Math.max(0, depth + Number(OPENERS.includes(piece)) - Number(CLOSERS.includes(piece)));
    text += piece;
  }
  return { text, replaces };
};

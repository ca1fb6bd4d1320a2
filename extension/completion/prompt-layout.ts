import { basename, relative, sep } from "node:path";
import type { Hole } from "../../engine/service/protocol.ts";
import type { Snippet } from "../context/context.ts";
import { isInside } from "../workspace/paths.ts";
import type { Budget } from "./budget.ts";
import { isOnlyClosers, splitLine, type Cursor } from "./cursor.ts";

/** The window starts at a multiple of this many lines, so that it stays put while the cursor moves a little. */
const WINDOW_STEP = 8;

/**
 * The prompt for a cursor. The cursor's line is left out of both prefix and suffix and is given as a middle that has
 * begun, so typing on it changes only the last tokens. Closers are left out too: the model writes its own.
 */
export function holeAt(cursor: Cursor, budget: Budget, snippets: readonly Snippet[] = []): Hole {
  const { path, root, line } = cursor;
  const { before, after } = splitLine(cursor);
  const above = nearestLines(cursor, -1, budget.prefixCharacters).reverse();
  const excess = (WINDOW_STEP - ((line - above.length) % WINDOW_STEP)) % WINDOW_STEP;
  const prefix = excess * 2 < above.length ? above.slice(excess) : above;
  return {
    repository: root === undefined ? "workspace" : basename(root),
    path: nameIn(root, path),
    files: snippets.map((snippet) => ({ path: nameIn(root, snippet.path), text: snippet.text })),
    prefix: [...prefix, ""].join("\n"),
    typed: before,
    suffix: [isOnlyClosers(after) ? "" : after, ...nearestLines(cursor, 1, budget.suffixCharacters)].join("\n"),
  };
}

function nameIn(root: string | undefined, path: string): string {
  return root !== undefined && isInside(root, path) ? relative(root, path).replaceAll(sep, "/") : basename(path);
}

/** As many whole lines above or below the cursor as fit, the nearest first. */
function nearestLines({ lines, line }: Cursor, step: -1 | 1, characters: number): string[] {
  const taken: string[] = [];
  for (let index = line + step; index >= 0 && index < lines.length; index += step) {
    const text = lines.at(index)!;
    if ((characters -= text.length + 1) < 0) break;
    taken.push(text);
  }
  return taken;
}

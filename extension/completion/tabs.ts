// The model sees every file indented with spaces, so that a file's conventions do not change its suggestions.
import { splitLine, type Cursor } from "./cursor.ts";

const TAB = "    ";
/** Where tabs are the rule, they are what the model has learned. */
const KEEPS_TABS = /(\.(go|gd|mk|tsv)|makefile|go\.mod)$/i;
const LINES_SEARCHED = 100;

export function expandTabs(text: string, path: string): string {
  return KEEPS_TABS.test(path) ? text : text.replace(/^\t+/gm, (tabs) => TAB.repeat(tabs.length));
}

export function withSpaces(cursor: Cursor): Cursor {
  const { lines, path } = cursor;
  const at = (index: number): string | undefined => {
    const text = lines.at(index);
    return text?.startsWith("\t") ? expandTabs(text, path) : text;
  };
  return { ...cursor, lines: { length: lines.length, at }, column: expandTabs(splitLine(cursor).before, path).length };
}

/** A suggestion for `cursor`, indented as the nearest indented line is. */
export function restoreTabs(text: string, cursor: Cursor): string {
  const indentation = cursor.column === 0 ? /(?<=^|\n)( {4})+/g : /(?<=\n)( {4})+/g;
  return text.replace(indentation, (spaces) => (usesTabs(cursor) ? "\t".repeat(spaces.length / TAB.length) : spaces));
}

function usesTabs({ lines, line }: Cursor): boolean {
  for (let distance = 0; distance < LINES_SEARCHED; distance++) {
    const nearby = [Math.max(0, line - distance), line + distance].map((index) => lines.at(index) ?? "");
    // One space is the margin of a block comment.
    const indented = nearby.find((text) => /^(\t| {2})/.test(text));
    if (indented) return indented.startsWith("\t");
  }
  return false;
}

import { gistOf } from "../lines.ts";
import { GAP } from "../neighbours.ts";

const COMMENT = /(?:^|\s|\{)(?:\/\/|\/\*|#|--|<!--|;;)\s*(.*)/;
const DOTS = new RegExp(`^[([]?(\\.{3}|…|${GAP})(\\s|[)\\];,]*$)`);
const STANDS_FOR_CODE = new RegExp(
  [
    "^\\W*(the )?(rest|remainder) of ",
    "\\b(existing|remaining|previous|original|other) (code|methods|functions|imports|implementation|logic|fields|cases)\\b",
    "\\b(unchanged|omitted|for brevity|as before|as above|(remains?|stays?) the same|goes here)\\b",
  ].join("|"),
  "i",
);

/** The first line of `code` that stands for lines which were left out, and is not one of `original`. */
export function elisionIn(code: readonly string[], original: readonly string[]): string | undefined {
  const known = new Set(gistOf(original));
  return gistOf(code).find((line) => !known.has(line) && isElision(line));
}

export function isElision(line: string): boolean {
  const text = line.trim();
  const comment = COMMENT.exec(text)?.[1];
  if (comment !== undefined && (/^(\.{3}|…)/.test(comment) || STANDS_FOR_CODE.test(comment))) return true;
  return DOTS.test(text) || /\{\s*(\.{3}|…)\s*\}/.test(text);
}

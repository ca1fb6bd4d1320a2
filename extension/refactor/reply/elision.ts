import { gistOf } from "../lines.ts";
import { GAP } from "../neighbours.ts";

const COMMENT = /(?:^|\s|\{)(?:\/\/|\/\*|#|--|<!--|;;)\s*(.*)/;
const DOTS = new RegExp(`^[([]?(\\.{3}|…|${GAP})(\\s|[)\\];,]*$)`);
const CODE = "(code|methods|functions|imports|implementation|logic|body|fields|cases|lines|everything else)";
const STANDS_FOR_CODE = new RegExp(
  [
    "^(\\.{3}|…)",
    "^\\W*(the )?(rest|remainder)( of (the|your|this) (code|file|function|method|class)|\\W*$| (is |are )?(unchanged|the same))",
    `^\\W*(keep |the |your )*(existing|remaining|previous|original|other) (\\w+ )?${CODE}( here)?\\W*$`,
    `\\b${CODE} (is |are |remains? |stays? )?(unchanged|omitted|the same|as before|goes here)\\b`,
    "^\\W*(unchanged|omitted|(same )?as (before|above))\\W*$|\\bfor brevity\\b",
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
  if (comment !== undefined && STANDS_FOR_CODE.test(comment)) return true;
  return DOTS.test(text) || /\{\s*(\.{3}|…)\s*\}/.test(text);
}

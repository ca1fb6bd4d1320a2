import { indentOf, isBlank } from "../../context/text/lines.ts";
import { gistOf, isSame, withoutBlankEnds } from "../lines.ts";

const CLOSER = /^([\])};,\s]+|end|fi|done|esac|<\/[\w.]*>)$/;

/** `code` without the lines at its ends that only repeat what stands `above` and `below` the `original`. */
export function withoutEcho(code: string[], original: string[], above: string[], below: string[]): string[] {
  const backwards = (lines: string[]): string[] => lines.toReversed();
  const headless = backwards(withoutEnd(backwards(code), backwards(original), backwards(above)));
  return withoutEnd(headless, original, below);
}

function withoutEnd(code: string[], original: string[], next: string[]): string[] {
  const following = gistOf(next);
  const count = overlap(gistOf(code), following);
  if (count <= overlap(gistOf(original), following)) return code;

  const filled = code.flatMap((line, index) => (isBlank(line) ? [] : index));
  const kept = withoutBlankEnds(code.slice(0, filled.at(-count)));
  if (kept.length === 0) return code;
  if (following.slice(0, count).some((line) => !CLOSER.test(line))) return kept;
  // A closer looks like any other. It is the next code's only if it closes something that began further out.
  let end = filled.length;
  while (end > filled.length - count && indentOf(code[filled[end - 1]!]!) < indentOf(kept[0]!)) end--;
  return withoutBlankEnds(code.slice(0, filled[end]));
}

/** The most lines with which `lines` ends and `following` begins. */
function overlap(lines: string[], following: string[]): number {
  for (let count = Math.min(lines.length, following.length); count > 0; count--) {
    const mayMatch = lines.at(-count) === following[0] && lines.at(-1) === following[count - 1];
    if (mayMatch && isSame(lines.slice(-count), following.slice(0, count))) return count;
  }
  return 0;
}

import { indentOf, isBlank } from "../../context/text/lines.ts";
import { gistOf, isSame, withoutBlankEnds } from "../lines.ts";

const CLOSER = /^([\])};,\s]+|end|fi|done|esac|<\/[\w.]*>)$/;

/** `code` without the lines at its ends that only repeat what stands `above` and `below` the `original`. */
export function withoutEcho(code: string[], original: string[], above: string[], below: string[]): string[] {
  const filled = code.flatMap((line, index) => (isBlank(line) ? [] : index));
  const head = echoAtEnd(code.toReversed(), original.toReversed(), above.toReversed()).length;
  const tail = echoAtEnd(code, original, below);
  if (head + tail.length >= filled.length) return code;

  // A closer looks like any other. It is the next code's only if it closes something that began further out.
  const isOuter = (index: number): boolean => indentOf(code[index]!) < indentOf(code[filled[head]!]!);
  const isEcho = tail.some((line) => !CLOSER.test(line)) ? () => true : isOuter;
  let end = filled.length;
  while (end > filled.length - tail.length && isEcho(filled[end - 1]!)) end--;
  return code.slice(filled[head], filled[end - 1]! + 1);
}

/** `code` without the header and the end of any class or block that stands around the `original` already. */
export function unwrapped(code: string[], original: string[], above: string[]): string[] {
  const headers: string[] = [];
  let depth = indentOf(original[0] ?? "");
  for (const line of above.toReversed()) {
    if (isBlank(line) || indentOf(line) >= depth) continue;
    headers.unshift(line.trim());
    depth = indentOf(line);
  }
  return headers.reduce((lines, header) => {
    if (lines[0]?.trim() !== header || header === original[0]!.trim()) return lines;
    const inner = withoutBlankEnds(lines.slice(1, CLOSER.test(lines.at(-1)!.trim()) ? -1 : undefined));
    const isInside = (line: string): boolean => isBlank(line) || indentOf(line) > indentOf(lines[0]!);
    return inner.length > 0 && inner.every(isInside) ? inner : lines;
  }, code);
}

/** The gist of the lines with which `code` ends and `next` begins, unless `original` has them too. */
function echoAtEnd(code: string[], original: string[], next: string[]): string[] {
  const following = gistOf(next);
  const count = overlap(gistOf(code), following);
  return count > overlap(gistOf(original), following) ? following.slice(0, count) : [];
}

/** The most lines with which `lines` ends and `following` begins. */
function overlap(lines: string[], following: string[]): number {
  for (let count = Math.min(lines.length, following.length); count > 0; count--) {
    const mayMatch = lines.at(-count) === following[0] && lines.at(-1) === following[count - 1];
    if (mayMatch && isSame(lines.slice(-count), following.slice(0, count))) return count;
  }
  return 0;
}

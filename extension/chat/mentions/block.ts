// How text stands in a prompt: under a heading, in a fence that nothing in it can close.
import { extname } from "node:path";
import { fenced } from "../../text/fence.ts";
import { wholeSlice } from "../../text/shorten.ts";

/** A line that is cut in the middle is better than losing more than this to end on a whole one. */
const LONGEST_LINE = 1000;

/** A name may hold any character, and must not start a line of its own. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, " ");
}

export function block(heading: string, language: string, text: string): string {
  return `${oneLine(heading)}\n${fenced([text.replace(/\n$/, "")], language)}`.toWellFormed();
}

export function languageTag(path: string): string {
  return /^\.(\w{1,12})$/.exec(extname(path))?.[1] ?? "";
}

/** The start of `text`, in whole lines where they are of ordinary length, and in whole characters always. */
export function clip(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const head = text.slice(0, Math.max(0, characters));
  const lineStart = head.lastIndexOf("\n") + 1;
  const lineEnd = text.indexOf("\n", lineStart);
  const isLong = (lineEnd < 0 ? text.length : lineEnd) - lineStart > LONGEST_LINE;
  return isLong ? wholeSlice(text, 0, head.length) : head.slice(0, lineStart);
}

/** A final line end starts no new line. */
export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** As in "10-24", for lines that count from 0. */
export function span(first: number, count: number): string {
  return count === 1 ? `${first + 1}` : `${first + 1}-${first + count}`;
}

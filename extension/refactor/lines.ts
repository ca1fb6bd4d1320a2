import { isBlank } from "../context/text/lines.ts";
import type { LineRange } from "./work.ts";

export function linesIn(lines: readonly string[], { first, last }: LineRange): string[] {
  return lines.slice(first, last + 1);
}

export function replaced(lines: readonly string[], { first, last }: LineRange, by: readonly string[]): string[] {
  return lines.slice(0, first).concat(by, lines.slice(last + 1));
}

export function withoutBlankEnds(lines: readonly string[]): string[] {
  const isFilled = (line: string): boolean => !isBlank(line);
  return lines.slice(Math.max(0, lines.findIndex(isFilled)), lines.findLastIndex(isFilled) + 1);
}

/** The lines with text, without their indentation: what is left to compare when the layout may differ. */
export function gistOf(lines: readonly string[]): string[] {
  return lines.map((line) => line.trim()).filter((line) => line !== "");
}

export function isSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((line, index) => line === b[index]);
}

export function encloses(outer: LineRange, inner: LineRange): boolean {
  return outer.first <= inner.first && inner.last <= outer.last;
}

export function sizeOf({ first, last }: LineRange): number {
  return last - first + 1;
}

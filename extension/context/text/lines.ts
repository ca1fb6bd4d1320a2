import type { Position, TextEdit } from "../../text/position.ts";
import { LINE_END } from "../../workspace/text/lines.ts";
import { LIMITS } from "../limits.ts";

/** A BOM is no part of the text, and takes no column. */
export function splitLines(text: string): string[] {
  return text.replace(/^\uFEFF/, "").split(LINE_END);
}

export function clamp(lines: readonly string[], { line, column }: Position): Position {
  if (line >= lines.length) return { line: lines.length - 1, column: lines.at(-1)!.length };
  return line < 0 ? { line: 0, column: 0 } : { line, column: Math.max(0, Math.min(column, lines[line]!.length)) };
}

/** `lines` after an edit. It may be the same array. */
export function applyEdit(lines: string[], edit: TextEdit): string[] {
  const [start, end] = [clamp(lines, edit.start), clamp(lines, edit.end)];
  const inserted = edit.text.split(LINE_END);
  inserted[0] = lines[start.line]!.slice(0, start.column) + inserted[0];
  inserted[inserted.length - 1] += lines[end.line]!.slice(end.column);
  if (inserted.length > 1 || end.line > start.line) {
    return lines.slice(0, start.line).concat(inserted, lines.slice(end.line + 1));
  }
  lines[start.line] = inserted[0];
  return lines;
}

export function isBlank(line: string): boolean {
  return !/\S/.test(line);
}

export function indentOf(line: string): number {
  return line.slice(0, line.length - line.trimStart().length).replaceAll("\t", "    ").length;
}

/** The numbers from `first` to `last`, both included. */
export function range(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

/** Up to `count` lines with text that lie above (-1) or below (1) `line`, the nearest first. */
export function filledLines(lines: readonly string[], line: number, step: -1 | 1, count: number): number[] {
  const found: number[] = [];
  for (let index = line + step; index >= 0 && index < lines.length && found.length < count; index += step) {
    if (!isBlank(lines[index]!)) found.push(index);
  }
  return found;
}

/** Binary or minified: nothing that a person types, and slow to parse. */
export function isMachineMade(lines: readonly string[]): boolean {
  let [long, all] = [0, 0];
  for (const { length } of lines) {
    all += length;
    if (length > LIMITS.lineCharacters) long += length;
  }
  return (
    (long > 10 * LIMITS.lineCharacters && long > all / 2) || lines.slice(0, 100).some((line) => line.includes("\0"))
  );
}

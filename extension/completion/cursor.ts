import type { Place } from "../context/context.ts";

/** A text by its lines, without their ends, so that a huge file costs no more than the part near the cursor. */
export interface Lines {
  readonly length: number;
  at(index: number): string | undefined;
}

/** Where a completion is wanted. Lines and columns count from 0, columns in UTF-16 units. */
export interface Cursor {
  /** Absolute, unless the text was never saved. */
  path: string;
  /** The workspace folder that holds the file. */
  root?: string;
  lines: Lines;
  line: number;
  column: number;
  server?: LanguageServer;
}

/** What the editor's language server knows of a cursor. It may take any time to answer. */
export interface LanguageServer {
  /** Where the names just before the cursor are defined. */
  definitions(): Promise<Place[]>;
  /** The names that may follow the dot that ends at `column`, if it knows all of them. */
  members(column: number): Promise<string[] | undefined>;
}

export function splitLine({ lines, line, column }: Cursor): { before: string; after: string } {
  const text = lines.at(line)!;
  return { before: text.slice(0, column), after: text.slice(column) };
}

/** Whether `text` is only what editors put after the cursor by themselves, or what ends a statement. */
export function isOnlyClosers(text: string): boolean {
  return /^[\s)\]}>"'`;,:]*$/.test(text);
}

/** The text from the start of line `first` up to the cursor. */
export function textFrom(first: number, cursor: Cursor): string {
  const above = Array.from({ length: cursor.line - first }, (_, index) => `${cursor.lines.at(first + index)}\n`);
  return above.join("") + splitLine(cursor).before;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The first line below the cursor that is not blank, if it is near. */
export function nextFilledLine({ lines, line }: Cursor): string | undefined {
  return Array.from({ length: 8 }, (_, offset) => lines.at(line + 1 + offset)?.trimEnd()).find(Boolean);
}

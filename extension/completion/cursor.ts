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
}

export function splitLine({ lines, line, column }: Cursor): { before: string; after: string } {
  const text = lines.at(line)!;
  return { before: text.slice(0, column), after: text.slice(column) };
}

/** Whether `text` is only what editors put after the cursor by themselves, or what ends a statement. */
export function isOnlyClosers(text: string): boolean {
  return /^[\s)\]}>"'`;,:]*$/.test(text);
}

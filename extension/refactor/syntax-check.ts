import type { SyntaxFault } from "../context/syntax/errors.ts";
import { wholeSlice } from "../text/shorten.ts";
import type { Source, Work } from "./work.ts";

const MOST_TOLD = 3;

export interface NewError extends SyntaxFault {
  /** The line that it is on. */
  code: string;
}

/** The syntax errors that `text` has and `source` had not. A file may be broken already, or be ahead of its grammar. */
export async function newErrors({ context }: Pick<Work, "context">, source: Source, text: string): Promise<NewError[]> {
  const errorsOf = async (text: string): Promise<SyntaxFault[]> =>
    (await context?.structure(source.name, text, source.language))?.errors ?? [];
  const after = text === source.text ? [] : await errorsOf(text);
  if (after.length === 0) return [];
  const old = Map.groupBy(await errorsOf(source.text), ({ message }) => message);
  const [lines, oldLines] = [text.split("\n"), source.text.split("\n")];
  const errors = after.map((error) => ({ ...error, code: lines[error.line]?.trim() ?? "" }));
  const wasThere = ({ message, code }: NewError): boolean =>
    old.get(message)?.some(({ line }) => oldLines[line]?.trim() === code) ?? false;
  // Of errors that read alike, those on lines that had one before are the old ones.
  const ranked = errors.toSorted((a, b) => Number(wasThere(b)) - Number(wasThere(a)));
  const counts = new Map([...old].map(([message, { length }]) => [message, length]));
  const isNew = ({ message }: NewError): boolean =>
    counts.set(message, (counts.get(message) ?? 0) - 1).get(message)! < 0;
  return ranked.filter(isNew).sort((a, b) => a.line - b.line);
}

/** The model has seen no line numbers, so it is given the lines themselves. */
export function complaintOf(errors: NewError[]): string {
  const list = errors.slice(0, MOST_TOLD).map(({ message, code }) => `- ${message}, at: ${wholeSlice(code, 0, 200)}`);
  return `In its file, that code has syntax errors:\n${list.join("\n")}`;
}

export function warningOf([first, ...more]: NewError[]): string | undefined {
  const others = more.length > 0 ? `, and ${more.length} more` : "";
  return first && `The result has a new syntax error on line ${first.line + 1} (${first.message})${others}.`;
}

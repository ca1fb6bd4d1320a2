import { extname } from "node:path";
import { languageOf } from "../context/syntax/languages.ts";
import { isBlank } from "../context/text/lines.ts";
import { fenced } from "../text/fence.ts";
import type { Source } from "./work.ts";

/** Where a grammar's name is not what people write after a fence. */
const TAGS: Record<string, string | undefined> = { "c-sharp": "csharp" };

export function tagOf({ name, language }: Omit<Source, "text">): string {
  const grammar = languageOf(name, language);
  return grammar ? (TAGS[grammar] ?? grammar) : (language ?? extname(name).slice(1)).replace(/[^\w+#-]/g, "");
}

export function leadOf(line: string): string {
  return /^[ \t]*/.exec(line)![0];
}

/** The indentation that all lines with text share. */
export function marginOf(lines: readonly string[]): string {
  const filled = lines.filter((line) => !isBlank(line));
  let margin = leadOf(filled[0] ?? "");
  for (const line of filled) while (!line.startsWith(margin)) margin = margin.slice(0, -1);
  return margin;
}

export function dedented(lines: readonly string[]): string[] {
  const { length } = marginOf(lines);
  return lines.map((line) => (isBlank(line) ? line : line.slice(length)));
}

/**
 * Code as the model is shown it, and is expected to write it. Models tend to start at the margin, and a draft that
 * did not would be wrong once in every line.
 */
export function quote(lines: readonly string[], source: Omit<Source, "text">): string {
  return fenced(dedented(lines), tagOf(source));
}

/** The blank lines that set a definition off from the one before, at the indentation `lead` in the file `name`. */
export function gapBefore(lead: string, name: string): string[] {
  return lead === "" && /\.pyi?$/.test(name) ? ["", ""] : [""];
}

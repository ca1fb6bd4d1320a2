import { isBlank } from "../../context/text/lines.ts";
import { gistOf } from "../lines.ts";

const SENTENCE = /^(\d+\. |- )?[*`]*\p{Lu}[\p{L}'’]*[*`]*([,!.:]|( \S+)+[.:!?]\**)(\s|$)/u;

/** The code in a reply that has no fence, if what lies between its sentences resembles `original`. */
export function unfencedCode(reply: readonly string[], original: readonly string[]): string[] | undefined {
  const known = new Set(gistOf(original));
  const isCode = (line: string): boolean => !isBlank(line) && (known.has(line.trim()) || !SENTENCE.test(line));
  const code = reply.slice(Math.max(0, reply.findIndex(isCode)), reply.findLastIndex(isCode) + 1);
  const kept = new Set(gistOf(code).filter((line) => known.has(line)));
  return kept.size > 0 && kept.size >= known.size / 3 ? code : undefined;
}

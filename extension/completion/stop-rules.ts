import type { Generation, Output } from "../../engine/service/protocol.ts";
import { indentOf } from "./cursor.ts";
import type { Silence } from "./filters/filter.ts";

export type Token = Omit<Output, "id">;

/** The part of the model's output that is offered. */
export interface Extent {
  text: string;
  endsHole: boolean;
  /** The model's probability for its first line. */
  confidence: number;
}

/** Undefined while more output is needed to tell. */
export type Verdict = Extent | Silence | undefined;

export interface Block {
  headerIndent: number;
  /** That of the cursor, where the body starts. */
  bodyIndent: number;
}

interface Line {
  text: string;
  confidence: number;
}

/** The rest of one line: whole, since half an expression is worse than none, and only if the model is sure enough. */
export function judgeLine(tokens: readonly Token[], finish: Generation["finish"] | undefined, least: number): Verdict {
  const [first, second] = linesOf(tokens) as [Line, Line?];
  if (first.confidence < least) return { reason: "the model is unsure how the line goes on" };
  if (second || finish === "end") return { ...first, endsHole: !second };
  return finish === "limit" ? { reason: "the model did not finish the line within its limit of tokens" } : undefined;
}

/** A block's body, up to the first line outside it. If the model falters before that, its whole statements so far. */
export function judgeBlock(
  tokens: readonly Token[],
  finish: Generation["finish"] | undefined,
  least: number,
  { headerIndent, bodyIndent }: Block,
): Verdict {
  const opening = judgeLine(tokens, finish, least);
  if (!opening || "reason" in opening || opening.text.trim() === "") return opening;

  const lines = linesOf(tokens);
  const texts = lines.map(({ text }) => text);
  const upTo = (end: number): Extent => ({ ...opening, text: texts.slice(0, end).join("\n").trimEnd() });
  const indent = bodyIndent + indentOf(opening.text);
  const statementStarts = [1];
  const statementsBefore = (index: number): Extent => upTo(statementStarts.findLast((start) => start <= index) ?? 1);
  for (const [index, { text, confidence }] of lines.entries()) {
    if (index === 0 || text.trim() === "") continue;
    if (indentOf(text) <= headerIndent) return upTo(index);
    if (indentOf(text) <= indent && !CONTINUES_STATEMENT.test(text)) statementStarts.push(index);
    if (confidence < least) return statementsBefore(index);
    const loop = index < lines.length - 1 || finish === "end" ? loopStart(texts, index) : undefined;
    if (loop !== undefined) return statementsBefore(loop);
  }
  if (finish === undefined) return undefined;
  return finish === "end" ? upTo(lines.length) : statementsBefore(lines.length);
}

const CONTINUES_STATEMENT = /^\s*([)\]}]|(end|fi|done|esac|else|elif|elsif|except|finally|catch|rescue)\b)/;

/** Where the model began to repeat itself, if the line at `index` is the one before again, or ends an earlier pair. */
function loopStart(texts: string[], index: number): number | undefined {
  const same = (a: number, b: number): boolean => texts[a]?.trim() === texts[b]?.trim();
  if (!/\w.*\w/.test(texts[index]!) || CONTINUES_STATEMENT.test(texts[index]!)) return undefined;
  if (same(index, index - 1)) return index;
  return texts.slice(0, index).some((_, at) => same(at, index) && same(at - 1, index - 1)) ? index - 1 : undefined;
}

function linesOf(tokens: readonly Token[]): Line[] {
  const lines: Line[] = [{ text: "", confidence: 1 }];
  for (const { text, probability = 1 } of tokens) {
    const [continuation, ...further] = text.split(/\r?\n|\r/) as [string, ...string[]];
    const line = lines.at(-1)!;
    line.text += continuation;
    // A line's end has many spellings, which differ only in the white space that follows.
    if (further.length === 0 || continuation.trim() !== "") line.confidence *= probability;
    lines.push(...further.map((text) => ({ text, confidence: 1 })));
  }
  return lines;
}

import type { Cursor } from "../../../extension/completion/cursor.ts";
import type { TextEdit } from "../../../extension/text/position.ts";
import type { Random } from "../../seeded/random.ts";
import { indentationOf } from "../repository.ts";

export const BACKSPACE = "\b";
const MEDIAN_GAP_MS = { key: 170, correction: 350, lineStart: 900, afterJump: 2500 };
/** The standard deviation of a gap's logarithm. */
const GAP_SPREAD = 0.45;
const SLIPS_PER_LETTER = 0.03;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", '"': '"', "'": "'", "`": "`" };

export interface Keystroke {
  /** Since the keystroke or the jump before. */
  gapMs: number;
  key: string;
  edit: TextEdit;
  /** After the edit. */
  cursor: Cursor & { lines: string[] };
  /** The line that is being typed, in full. */
  target: string;
}

/** The keys that type `targets`, from a cursor at the end of a line that holds the first one's indentation. */
export function typeLines(start: Keystroke["cursor"], targets: string[], random: Random): Keystroke[] {
  const keystrokes: Keystroke[] = [];
  let cursor = start;
  let pauseMs: number = MEDIAN_GAP_MS.afterJump;

  for (const [index, target] of targets.entries()) {
    /** Puts `text` in place of the columns from `from` to `to`, counted from the cursor. */
    const press = (key: string, text: string, from: number = 0, to: number = 0): void => {
      const { lines, line, column } = cursor;
      const edit = { start: { line, column: column + from }, end: { line, column: column + to }, text };
      const edited = lines[line]!.slice(0, column + from) + text + lines[line]!.slice(column + to);
      const position =
        key === "\n" ? { line: line + 1, column: text.length - 1 } : { column: column + (key === BACKSPACE ? -1 : 1) };
      cursor = { ...cursor, ...position, lines: lines.toSpliced(line, 1, ...edited.split("\n")) };
      keystrokes.push({ gapMs: logNormal(pauseMs, random), key, edit, cursor, target });
      pauseMs = key === "\n" ? MEDIAN_GAP_MS.lineStart : MEDIAN_GAP_MS.key;
    };

    if (index > 0) press("\n", `\n${indentationOf(target)}`);
    const pairs = pairsIn(target);
    const closers = new Set(pairs.values());
    for (let column = cursor.column; column < target.length; column++) {
      const key = target[column]!;
      if (/[a-z]/.test(key) && random.next() < SLIPS_PER_LETTER) {
        const slip = "abcdefghijklmnopqrstuvwxyz".replace(key, "")[random.below(25)]!;
        press(slip, slip);
        pauseMs = MEDIAN_GAP_MS.correction;
        press(BACKSPACE, "", -1);
      }
      if (closers.has(column)) press(key, key, 0, 1);
      else press(key, pairs.has(column) ? key + CLOSERS[key]! : key);
    }
  }
  return keystrokes;
}

/** The column of each opener's closer. Only pairs that close on this line are closed by the editor, and typed over. */
function pairsIn(line: string): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: character, index } of line.matchAll(/\\?./g)) {
    const innermost = line[open.at(-1) ?? -1] ?? "";
    const isInString = CLOSERS[innermost] === innermost;
    if (character === CLOSERS[innermost]) pairs.set(open.pop()!, index);
    else if (character in CLOSERS && !isInString) open.push(index);
  }
  return pairs;
}

function logNormal(median: number, random: Random): number {
  const normal = Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  return Math.round(median * Math.exp(GAP_SPREAD * normal));
}

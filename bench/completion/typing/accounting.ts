import { splitLine } from "../../../extension/completion/cursor.ts";
import { isRight, type Answer } from "../clients/client.ts";
import type { Exchange } from "./replay.ts";

export interface KeystrokeSample {
  path: string;
  key: string;
  /** The line up to the cursor, after the key. */
  typed: string;
  target: string;
  /** Whether the key was the next character of a suggestion on the screen. */
  isHit: boolean;
  /**
   * Until the first answer to this keystroke or a later one. Counting only a keystroke's own answer would leave out
   * the slow ones, which the next key cancels.
   */
  latencyMs: number;
  /** The answer that ended that wait. */
  answer: Answer;
  /** Whether its own answer came before the next key. No other is ever on the screen. */
  isInTime: boolean;
  isShown: boolean;
  isRight: boolean;
  /** No suggestion can be right after a slip, or once the line is complete. */
  line: "unfinished" | "slipped" | "complete";
}

/** Judges the keystrokes of one visit, of which the last has an answer. */
export function account(exchanges: Exchange[]): KeystrokeSample[] {
  const inTime = exchanges.map(({ answer }, index) =>
    answer && answer.at < (exchanges[index + 1]?.pressedAt ?? Infinity) ? answer : undefined,
  );
  return exchanges.map(({ keystroke: { key, cursor, target }, pressedAt }, index) => {
    const { at, ...answer } = exchanges
      .slice(index)
      .flatMap(({ answer }) => answer ?? [])
      .reduce((first, other) => (other.at < first.at ? other : first));
    const { before, after } = splitLine(cursor);
    const isInTime = inTime[index] !== undefined;
    return {
      path: cursor.path,
      key,
      typed: before,
      target,
      isHit: inTime[index - 1]?.text.startsWith(key) ?? false,
      latencyMs: at - pressedAt,
      answer,
      isInTime,
      isShown: isInTime && answer.text !== "",
      isRight: isInTime && isRight(cursor, answer, target),
      line: !target.startsWith(before) ? "slipped" : before + after === target ? "complete" : "unfinished",
    };
  });
}

import type { Hole } from "../../engine/service/protocol.ts";
import type { Snippet } from "../context/context.ts";
import type { Budget } from "./budget.ts";
import { isOnlyClosers, splitLine, textFrom, type Cursor } from "./cursor.ts";
import { holeAt } from "./prompt-layout.ts";

/** Past this much typing without a pause, a frame is replaced even though a keystroke has to wait for that. */
const MAX_MIDDLE = { lines: 40, characters: 3000 };

/**
 * A prompt that stays fixed while the user types: other files, prefix and suffix. What is typed goes into its middle,
 * over several lines if need be, so each keystroke only appends.
 */
export class Frame {
  /** The line on which the middle starts. */
  readonly line: number;
  private readonly hole: Hole;
  private readonly above: string[];
  private readonly restOfLine: string;
  private readonly below: string[];
  private readonly linesToEnd: number;

  constructor(
    cursor: Cursor,
    budget: Budget,
    readonly snippets: readonly Snippet[],
  ) {
    this.line = cursor.line;
    this.hole = holeAt(cursor, budget, snippets);
    this.above = this.hole.prefix.split("\n").slice(0, -1);
    [this.restOfLine, ...this.below] = this.hole.suffix.split("\n") as [string, ...string[]];
    this.linesToEnd = cursor.lines.length - cursor.line;
  }

  /** The lines of the file that it holds. */
  get shown(): { first: number; last: number } {
    return { first: this.line - this.above.length, last: this.line + this.below.length };
  }

  /** Whether all that has changed around `cursor` is the middle, and closers that the editor added after it. */
  fits(cursor: Cursor): boolean {
    const { lines, line } = cursor;
    const added = lines.length - line - this.linesToEnd;
    if (line < this.line || line > this.line + MAX_MIDDLE.lines || added < 0 || added > MAX_MIDDLE.lines) return false;

    const { after } = splitLine(cursor);
    const matches = (texts: string[], first: number): boolean => texts.every((text, i) => text === lines.at(first + i));
    return (
      (isOnlyClosers(after) ? "" : after) === this.restOfLine &&
      Array.from({ length: added }, (_, index) => lines.at(line + 1 + index)!).every(isOnlyClosers) &&
      matches(this.above, this.shown.first) &&
      matches(this.below, line + 1 + added) &&
      textFrom(this.line, cursor).length <= MAX_MIDDLE.characters
    );
  }

  /** The prompt for a cursor that fits. */
  holeFor(cursor: Cursor): Hole {
    return { ...this.hole, typed: textFrom(this.line, cursor) };
  }

  made(hole: Hole): boolean {
    return hole.files === this.hole.files;
  }
}

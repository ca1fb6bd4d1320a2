import { headerFrom } from "../context/text/headers.ts";
import { isBlank, range } from "../context/text/lines.ts";
import { importsIn } from "./imports.ts";
import { encloses, linesIn, sizeOf } from "./lines.ts";
import type { File, LineRange } from "./work.ts";

/** A type that is no longer is shown whole, since its fields say more than its name. */
const SHORT_TYPE_LINES = 15;

/**
 * The innermost function or class around `lines`, with its decorators and its doc comment. Failing that it is the
 * statement, or the paragraph.
 */
export function enclosing(file: File, lines: LineRange): LineRange {
  const holds = (unit: LineRange): boolean => encloses(unit, lines);
  const definition = file.definitions.findLast((it) => it.kind !== "value" && holds(it));
  const unit = definition ?? file.statements.findLast(holds);
  if (unit) return { first: unit.first, last: unit.last };
  let { first, last } = lines;
  const isFilled = (line: number): boolean => !isBlank(file.lines[line] ?? "");
  while (isFilled(first) && isFilled(first - 1)) first--;
  while (isFilled(last) && isFilled(last + 1)) last++;
  return { first, last };
}

/** The function that `lines` are a part of, if they are. */
export function functionAround(file: File, lines: LineRange): LineRange | undefined {
  const found = file.definitions.findLast((it) => it.kind === "function" && encloses(it, lines));
  return found && { first: found.first, last: found.last };
}

/** Without blank lines at its ends, unless it has no others. */
export function trimmed(file: File, { first, last }: LineRange): LineRange {
  const filled = range(first, last).filter((line) => !isBlank(file.lines[line]!));
  return { first: filled[0] ?? first, last: filled.at(-1) ?? first };
}

/** The headers of what encloses the region, the imports that it uses, and the definitions that it names. */
export function landmarksOf(file: File, region: LineRange): number[] {
  const wordsIn = (lines: LineRange): string[] =>
    linesIn(file.lines, lines)
      .join("\n")
      .match(/[\p{L}\d_$]+/gu) ?? [];
  const words = new Set(wordsIn(region));
  const imports = importsIn(file.lines);
  const isUsed = (statement: LineRange): boolean => wordsIn(statement).some((word) => words.has(word));
  const whole = ({ first, last }: LineRange): number[] => range(first, last);
  return [
    ...file.definitions.filter((it) => encloses(it, region)).flatMap(({ line }) => headerFrom(file.lines, line)),
    ...imports.filter(isUsed).flatMap(whole),
    ...file.definitions
      .filter(({ name }) => words.has(name))
      .flatMap((it) =>
        it.kind !== "function" && sizeOf(it) <= SHORT_TYPE_LINES ? whole(it) : headerFrom(file.lines, it.line),
      ),
    ...imports.flatMap(whole),
  ];
}

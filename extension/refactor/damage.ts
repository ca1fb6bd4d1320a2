import { diffArrays } from "diff";
import type { Definition } from "../context/syntax/structure.ts";
import { wholeSlice } from "../text/shorten.ts";
import { some } from "../text/wording.ts";
import { lost, namesakes, outermost } from "./definitions.ts";
import { encloses, gistOf, linesIn } from "./lines.ts";
import type { File } from "./work.ts";

/** Fewer lines than this are taken for part of an edit. */
const NOTABLE_LINES = 3;
/** The diff's time grows with the square of this. */
const MOST_CHANGED_LINES = 2000;

/** A sentence that names what `before` defines for other code and `after` does not, if there is any such thing. */
export function removedDefinitions(before: File, after: File): string | undefined {
  const functions = before.definitions.filter(({ kind }) => kind === "function");
  const isLocal = (it: Definition): boolean => functions.some((outer) => outer.line < it.line && encloses(outer, it));
  // A syntax error can hide a definition that is still there.
  const isHidden = ({ name }: Definition): boolean => after.errors.length > 0 && after.text.includes(name);
  const gone = outermost(lost(before.definitions, after.definitions)).filter((it) => !isLocal(it) && !isHidden(it));
  return gone.length > 0 ? `This removes ${some(gone.map(({ name }) => name))}.` : undefined;
}

/** A sentence about the runs of lines that `after` has nothing in place of, if there are any. */
export function droppedLines(before: File, after: File): string | undefined {
  const now = gistOf(after.lines);
  const changes = diffArrays(gistOf(before.lines), now, { maxEditLength: MOST_CHANGED_LINES });
  if (!changes) return "This rewrites much of the file.";
  // A line has moved only if it was added elsewhere. That another function has it too says nothing.
  const moved = new Set(changes.flatMap(({ added, value }) => (added ? value : [])));
  const runs = changes.flatMap(({ removed, value }, index) => {
    const added = changes[index + 1]?.added ? changes[index + 1]!.count : 0;
    const gone = value.filter((line) => !moved.has(line));
    return removed && gone.length - added >= NOTABLE_LINES ? [{ count: value.length, first: gone[0]! }] : [];
  });
  const count = runs.reduce((sum, run) => sum + run.count, 0);
  return runs[0] && `This removes ${count} lines, from "${wholeSlice(runs[0].first, 0, 60)}" on.`;
}

/** A sentence about a function that now stops at one of its inner lines, as when a block shows only its start. */
export function shortenedFunction(before: File, after: File): string | undefined {
  const isShortened = (now: Definition, old: Definition): boolean => {
    const [was, is] = [gistOf(linesIn(before.lines, old)), gistOf(linesIn(after.lines, now))];
    return was.includes(is.at(-1)!) && !is.includes(was.at(-1)!);
  };
  const olds = Map.groupBy(before.definitions, ({ name }) => name);
  const found = after.definitions.find((now) => {
    const versions = now.kind === "function" ? namesakes(now, olds.get(now.name) ?? []) : [];
    return versions.length === 1 && isShortened(now, versions[0]!);
  });
  return found && `This removes the end of ${found.name}.`;
}

/** A sentence about a new function that would hide one of `before`, or one of the file that is being `tested`. */
export function repeatedFunction(before: File, after: File, tested: File = before): string | undefined {
  const functionsOf = ({ definitions, lines }: File): Definition[] =>
    outermost(definitions).filter(({ kind, line }) => kind === "function" && /^\S/.test(lines[line]!));
  const taken = [before, tested].flatMap(functionsOf);
  const again = lost(functionsOf(after), functionsOf(before)).find((it) => namesakes(it, taken).length > 0);
  return again && `This defines ${again.name} a second time.`;
}

import { diffArrays } from "diff";
import type { Definition } from "../context/syntax/structure.ts";
import { lost, outermost } from "./definitions.ts";
import { gistOf } from "./lines.ts";
import { parse, type File, type Work } from "./work.ts";

const MOST_NAMED = 3;
/** Fewer lines than this are taken for part of an edit. */
const NOTABLE_LINES = 3;
/** The diff's time grows with the square of this. */
const MOST_CHANGED_LINES = 2000;

/** Says what `text` no longer has of `file`: its definitions, or else a run of lines that nothing stands in for. */
export async function lossWarning(work: Work, file: File, text: string): Promise<string | undefined> {
  if (text === file.text) return undefined;
  const after = await parse(work, { ...file, text });
  // A syntax error can hide a definition that is still there.
  const isGone = ({ name }: Definition): boolean => after.errors.length === 0 || !text.includes(name);
  const names = outermost(lost(file.definitions, after.definitions).filter(isGone)).map(({ name }) => name);
  if (names.length > 0) {
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    return `This removes ${names.slice(0, MOST_NAMED).join(", ")}${more}.`;
  }

  const [old, now] = [gistOf(file.lines), gistOf(after.lines)];
  const changes = diffArrays(old, now, { maxEditLength: MOST_CHANGED_LINES });
  if (!changes) return "This rewrites much of the file.";
  const kept = new Set(now);
  const runs = changes.flatMap(({ removed, value }, index) => {
    const added = changes[index + 1]?.added ? changes[index + 1]!.count : 0;
    const gone = value.filter((line) => !kept.has(line));
    return removed && gone.length - added >= NOTABLE_LINES ? [{ count: value.length, first: gone[0]! }] : [];
  });
  const count = runs.reduce((sum, run) => sum + run.count, 0);
  return runs[0] && `This removes ${count} lines, from "${runs[0].first.slice(0, 60).toWellFormed()}" on.`;
}

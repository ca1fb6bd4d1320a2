import type { Definition } from "../../context/syntax/structure.ts";
import { isBlank, range } from "../../context/text/lines.ts";
import { membersOf, namesakes, outermost } from "../definitions.ts";
import { encloses, gistOf, linesIn, replaced, withoutBlankEnds } from "../lines.ts";
import { gapBefore, leadOf } from "../quote.ts";
import { reindented } from "../reply/indentation.ts";
import type { File, LineRange } from "../work.ts";
import type { Fragment } from "./fragment.ts";

const COMMENT = /^\s*(\/\/|\/?\*|#(?!\[)|--)/;
const DECORATOR = /^\s*(@|#?\[)/;

/** It replaces no line if `last` is before `first`. */
interface Splice extends LineRange {
  lines: string[];
}

/**
 * The file with each of the fragment's definitions in place of its namesake, and the new ones beside those. Undefined
 * if the fragment holds anything else, or a name could mean several.
 */
export function mergeDefinitions(fragment: Fragment, file: File, selection?: LineRange): string[] | undefined {
  const outer = outermost(fragment.definitions);
  if (
    outer.length === 0 ||
    !rest(fragment.lines, { first: 0, last: fragment.lines.length - 1 }, outer).every((line) => COMMENT.test(line))
  ) {
    return undefined;
  }
  const selected = file.definitions.filter(
    (it) => selection && it.first <= selection.last && selection.first <= it.last,
  );
  const isNew = outer.every((it) => namesakes(it, file.definitions).length === 0);
  // With a selection, a new name is as likely to be a renaming.
  if (isNew && (selection || fragment.isMember)) return undefined;

  // Alone, the statements of a function's body parse as definitions too.
  const isMeant = (it: Definition): boolean => namesakes(it, selection ? selected : file.definitions).length > 0;
  if (outer.every((it) => it.kind === "value" && !isMeant(it))) return undefined;

  const top = outermost(file.definitions);
  const preferred = [selected, fragment.isMember ? [...new Set(file.definitions).difference(new Set(top))] : top];
  const splices = splicesFor(outer, file.definitions, preferred, fragment, file, isNew ? top.at(-1) : undefined);
  const bottomUp = splices?.toReversed().sort((a, b) => b.first - a.first || b.last - a.last);
  if (bottomUp?.some((splice, index) => index > 0 && splice.last >= bottomUp[index - 1]!.first)) return undefined;
  return bottomUp?.reduce((lines, splice) => replaced(lines, splice, splice.lines), file.lines);
}

/** `lastResort` is what new definitions follow if none of the others has a namesake. */
function splicesFor(
  news: Definition[],
  olds: Definition[],
  preferred: Definition[][],
  fragment: Fragment,
  file: File,
  lastResort: Definition | undefined,
): Splice[] | undefined {
  const matches = news.map((it) => {
    const sameHeader = olds.filter(({ line }) => file.lines[line]!.trim() === fragment.lines[it.line]!.trim());
    const narrowed = (found: Definition[], subset: Definition[]): Definition[] =>
      found.some((old) => subset.includes(old)) ? found.filter((old) => subset.includes(old)) : found;
    return [...preferred, sameHeader].reduce(narrowed, namesakes(it, olds));
  });
  if (matches.some(({ length }) => length > 1)) return undefined;

  const splices: Splice[] = [];
  for (const [index, definition] of news.entries()) {
    const [old] = matches[index]!;
    const earlier = matches.slice(0, index).flat().at(-1);
    const neighbour = earlier ?? matches.slice(index).flat()[0] ?? lastResort;
    if (!neighbour) return undefined;
    const side = earlier || neighbour === lastResort ? "below" : "above";
    const made = old
      ? replacing(old, definition, fragment, file)
      : [beside(neighbour, side, linesIn(fragment.lines, definition), file)];
    if (!made) return undefined;
    splices.push(...made);
  }
  return splices;
}

function replacing(old: Definition, definition: Definition, fragment: Fragment, file: File): Splice[] | undefined {
  const [oldMembers, members] = [membersOf(old, file.definitions), membersOf(definition, fragment.definitions)];
  // A class is often shown with only the members that change.
  if (old.kind !== "function" && oldMembers.some((it) => namesakes(it, members).length === 0)) {
    const own = new Set(rest(file.lines, old, oldMembers));
    if (members.length === 0 || !rest(fragment.lines, definition, members).every((line) => own.has(line)))
      return undefined;
    return splicesFor(members, oldMembers, [], fragment, file, oldMembers.at(-1));
  }
  // It is also often shown without its comment and its decorators.
  const lines = linesIn(fragment.lines, definition);
  let first = old.first;
  while (!COMMENT.test(lines[0]!) && first < old.line && COMMENT.test(file.lines[first]!)) first++;
  if (definition.first === definition.line && !DECORATOR.test(lines[0]!) && DECORATOR.test(file.lines[first]!))
    first = old.line;
  const replacedLines = { first, last: old.last };
  return [{ ...replacedLines, lines: reindented(lines, linesIn(file.lines, replacedLines), file.lines) }];
}

function beside(neighbour: Definition, side: "above" | "below", code: string[], file: File): Splice {
  const lead = leadOf(file.lines[neighbour.line]!);
  const lines = reindented(withoutBlankEnds(code), [lead], file.lines);
  const gap = gapBefore(lead, file.name);
  if (side === "above") return { first: neighbour.first, last: neighbour.first - 1, lines: [...lines, ...gap] };
  // The neighbour may be one of a group, as in Go's `const ( … )`.
  const statement = lead === "" ? file.statements.find((it) => encloses(it, neighbour)) : undefined;
  const { last } = statement ?? neighbour;
  return { first: last + 1, last, lines: [...gap, ...lines] };
}

/** The gist of the lines of `whole` that lie in none of `parts`. */
function rest(lines: string[], whole: LineRange, parts: LineRange[]): string[] {
  const taken = new Set(parts.flatMap(({ first, last }) => range(first, last)));
  return gistOf(
    range(whole.first, whole.last).flatMap((line) => (taken.has(line) || isBlank(lines[line]!) ? [] : lines[line]!)),
  );
}

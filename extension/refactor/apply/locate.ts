import { distinctWords } from "../../context/files/source-file.ts";
import { touches } from "../../context/syntax/outline.ts";
import { encloses, gistOf, sizeOf } from "../lines.ts";
import type { File, LineRange } from "../work.ts";
import { namesakes } from "../definitions.ts";
import type { Fragment } from "./fragment.ts";

const LINES = {
  /** A file this short is rewritten whole if nothing points to a part of it. */
  shortFile: 60,
  /** A definition or statement that is longer is not worth rewriting for a change to a few of its lines. */
  longUnit: 80,
  /** Around a change that lies in no such unit. */
  margin: 3,
  /** A lone matching line that is this far from the others is taken for chance. */
  stray: 30,
};
/** The share of their words that two lines must have in common to be versions of one. */
const LIKENESS = 0.5;

/** The smallest part of `file` that holds all that the fragment is about. That is `selection` itself if it does. */
export function locate(
  fragment: Pick<Fragment, "lines" | "definitions">,
  file: File,
  selection?: LineRange,
): LineRange | undefined {
  const anchors = anchorsOf(fragment, file);
  const all = { first: 0, last: file.lines.length - 1 };
  if (selection && (anchors.length === 0 || touches(selection, spanOf(anchors)))) return selection;
  const lines = anchors.length > 0 ? anchors : likeliestLine(fragment.lines, file.lines);
  if (lines.length === 0) return sizeOf(all) <= LINES.shortFile ? all : undefined;

  const span = spanOf(lines);
  const units = [...file.statements, ...file.definitions].filter((it) => sizeOf(it) <= LINES.longUnit);
  const functions = file.definitions.filter((it) => it.kind === "function" && sizeOf(it) <= LINES.longUnit);
  const around = (line: number): LineRange => {
    const holdsLine = (unit: LineRange): boolean => encloses(unit, { first: line, last: line });
    const unit = functions.findLast(holdsLine) ?? units.findLast((it) => holdsLine(it) && sizeOf(it) > 1);
    return unit ?? { first: Math.max(0, line - LINES.margin), last: Math.min(all.last, line + LINES.margin) };
  };
  return spanOf([around(span.first), around(span.last)].flatMap(({ first, last }) => [first, last]));
}

/** The lines of the file that the fragment has too, or whose definitions it has, in order. */
function anchorsOf(fragment: Pick<Fragment, "lines" | "definitions">, file: File): number[] {
  const places = Map.groupBy(file.lines.keys(), (line) => file.lines[line]!.trim());
  const only = <Item>(items: Item[] | undefined): Item[] => (items?.length === 1 ? items : []);
  const named = fragment.definitions.flatMap((it) => only(namesakes(it, file.definitions)));
  const functions = named.filter(({ kind }) => kind === "function");
  // A class's first line is often there only to say where its methods belong.
  const headers = new Set(
    named.flatMap((it) => (functions.some((inner) => inner !== it && encloses(it, inner)) ? it.line : [])),
  );
  const same = gistOf(fragment.lines).flatMap((line) => (/\w\w/.test(line) ? only(places.get(line)) : []));
  const found = [...new Set([...same, ...functions.flatMap(({ line, last }) => [line, last])])];
  const sorted = found.filter((line) => !headers.has(line)).sort((a, b) => a - b);
  const isSure = (line: number): boolean =>
    functions.some((it) => encloses(it, { first: line, last: line })) ||
    sorted.some((other) => other !== line && Math.abs(other - line) <= LINES.stray);
  return sorted.some(isSure) ? sorted.filter(isSure) : sorted;
}

function likeliestLine(code: string[], file: string[]): number[] {
  const wanted = code.map((line) => new Set(distinctWords(line))).filter(({ size }) => size > 1);
  let best = { likeness: LIKENESS, lines: [] as number[] };
  for (const [line, text] of file.entries()) {
    const words = distinctWords(text);
    for (const other of wanted) {
      const shared = words.filter((word) => other.has(word)).length;
      const likeness = shared / Math.max(words.length, other.size);
      if (likeness > best.likeness) best = { likeness, lines: [line] };
    }
  }
  return best.lines;
}

function spanOf(lines: number[]): LineRange {
  return { first: lines.reduce((a, b) => Math.min(a, b)), last: lines.reduce((a, b) => Math.max(a, b)) };
}

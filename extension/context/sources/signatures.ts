import type { SourceFile } from "../files/source-file.ts";
import { isDefinition, type Entry } from "../syntax/outline.ts";
import { headerFrom } from "../text/headers.ts";
import { range } from "../text/lines.ts";

/** A value, or a type without members, is shown up to this many lines. */
const SHORT = 8;
const MOST_MEMBERS = 16;

const isType = ({ kind }: Entry): boolean => kind === "type" || kind === "enum";
const encloses = (outer: Entry, inner: Entry): boolean =>
  outer.first <= inner.first && inner.last <= outer.last && outer.last - outer.first > inner.last - inner.first;

/** The definitions among `entries`, which are in the order of the text, that no other of them encloses. */
export function outermost(entries: Entry[]): Entry[] {
  let end = -1;
  return entries.filter((entry) => isDefinition(entry) && entry.last > end && (end = entry.last) >= 0);
}

/** The definitions of `name` that code elsewhere can use, so not those inside a function. */
export function definitionsOf(file: SourceFile, name: string): Entry[] {
  const outline = file.outline();
  const found = outline.filter((entry) => entry.name === name && isDefinition(entry)).slice(0, 8);
  const visible = found.filter(
    (entry) => !outline.some((outer) => outer.kind === "function" && encloses(outer, entry)),
  );
  // A constructor has its class's name, and is shown with it.
  return visible.some(isType) ? visible.filter(isType) : visible;
}

/** What a user of a definition needs: its signature, and its members' or its type's, without bodies. */
export function signatureLines(file: SourceFile, entry: Entry, wanted: ReadonlyMap<string, number>): number[] {
  const owner = file.outline().findLast((outer) => isType(outer) && encloses(outer, entry));
  const lines = isType(entry)
    ? typeLines(file, entry, wanted)
    : [...(owner ? [owner.line] : []), ...headerOf(file, entry)];
  return [...new Set(lines)].sort((a, b) => a - b);
}

export function headerOf({ lines, family }: SourceFile, entry: Entry): number[] {
  if (entry.kind === "value" && entry.last - entry.line < SHORT) return range(entry.line, entry.last);
  // In C the result's type may have a line of its own.
  return [...(family === "c" && entry.first === entry.line - 1 ? [entry.first] : []), ...headerFrom(lines, entry.line)];
}

/** Of many members, those in `wanted` are kept first. Private ones are kept only if they are wanted. */
function typeLines(file: SourceFile, type: Entry, wanted: ReadonlyMap<string, number>): number[] {
  const inside = outermost(file.outline().filter((inner) => encloses(type, inner)));
  const outside = file.outline().filter((other) => isDefinition(other) && other.from === type.name);
  const worth = ({ name, line }: Entry): number =>
    wanted.get(name) ?? (/^(_(?!_init__)|#)/.test(name) || /\bprivate\b/.test(file.lines[line]!) ? -1 : 0);
  const members = [...inside, ...outside].filter((member) => worth(member) >= 0).sort((a, b) => worth(b) - worth(a));
  return [
    // C names a struct at its end.
    ...(file.family === "c" ? [type.first] : []),
    ...headerOf(file, type),
    ...(inside.length === 0 ? range(type.line, Math.min(type.last, type.line + SHORT)) : []),
    ...members.slice(0, MOST_MEMBERS).flatMap((member) => headerFrom(file.lines, member.line)),
    ...(/^\s*(\}|end\b)/.test(file.lines[type.last] ?? "") ? [type.last] : []),
  ];
}

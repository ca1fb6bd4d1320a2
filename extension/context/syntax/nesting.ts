import { isDefinition, type Entry } from "./outline.ts";

/** A definition in its place among the others. */
export interface Nested extends Entry {
  /** The type whose body it stands in. */
  parent?: Nested;
}

/** The definitions that code elsewhere can use, so none inside a function, in the order of the text. */
export function nest(outline: readonly Entry[]): Nested[] {
  const visible: Nested[] = [];
  const around: Nested[] = [];
  for (const entry of outline.filter(isDefinition)) {
    const holds = ({ kind, first, last }: Entry): boolean =>
      last >= entry.last && (last - first > entry.last - entry.first || kind === "type" || kind === "enum");
    while (around.length > 0 && !holds(around.at(-1)!)) around.pop();
    const parent = around.at(-1);
    if (parent?.kind === "function") continue;
    const nested = { ...entry, parent };
    visible.push(nested);
    around.push(nested);
  }
  return visible;
}

export function isField({ kind, parent }: Nested): boolean {
  return kind === "value" && parent !== undefined;
}

/** The name of the type that a definition belongs to, or an empty string. */
export function ownerOf({ parent, from }: Nested): string {
  return parent?.name ?? from;
}

/** The first line of the comment and the decorators above `first`. */
export function leadOf(lines: readonly string[], first: number): number {
  while (first > 0 && /^\s*(\/\/|\/\*|\*[ /]|\*$|#[ [#]|#$|--|@\w)/.test(lines[first - 1]!)) first--;
  return first;
}

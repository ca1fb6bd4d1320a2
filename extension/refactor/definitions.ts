import type { Definition } from "../context/syntax/structure.ts";
import { encloses } from "./lines.ts";

export function namesakes({ name, owner }: Definition, among: Definition[]): Definition[] {
  return among.filter((it) => it.name === name && it.owner === owner);
}

export function outermost(definitions: Definition[]): Definition[] {
  let end = -1;
  return definitions.filter(({ last }) => last > end && (end = last) >= 0);
}

export function membersOf(type: Definition, definitions: Definition[]): Definition[] {
  return outermost(definitions.filter((it) => it.line > type.line && encloses(type, it)));
}

/** Those of `before` for which `after` has no namesake left. */
export function lost(before: Definition[], after: Definition[]): Definition[] {
  const keyOf = ({ owner, name }: Definition): string => `${owner}.${name}`;
  const left = Map.groupBy(after, keyOf);
  return before.filter((it) => !left.get(keyOf(it))?.pop());
}

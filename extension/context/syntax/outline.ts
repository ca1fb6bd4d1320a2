import type { Node, QueryMatch, Tree } from "web-tree-sitter";
import type { Grammar, LineRange } from "./grammars.ts";

const KINDS = ["type", "enum", "function", "value", "import", "namespace", "export", "opaque"] as const;
export type Kind = (typeof KINDS)[number];

/** One finding of a symbol query. The captures behind the kinds are described in queries.ts. */
export interface Entry extends LineRange {
  kind: Kind;
  /** What this file calls it. Empty for an import that binds no name. */
  name: string;
  /** Where the name stands. */
  line: number;
  /** For an import, the module as it is written. For a definition, the type that it adds to. */
  from: string;
  /** For an import under an alias, what the module calls it. */
  original: string;
}

export function isDefinition({ kind }: Entry): boolean {
  return kind === "type" || kind === "enum" || kind === "function" || kind === "value";
}

export function isImport({ kind }: Entry): boolean {
  return kind === "import" || kind === "namespace";
}

export function touches(a: LineRange, b: LineRange): boolean {
  return a.first <= b.last && b.first <= a.last;
}

/** In the order of the text, and what encloses before what it encloses. */
export function inTextOrder(a: Entry, b: Entry): number {
  const byName = a.name === b.name ? 0 : a.name < b.name ? -1 : 1;
  return a.first - b.first || b.last - a.last || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || byName;
}

/** The entries that touch `lines`. */
export function outlineOf(grammar: Grammar, tree: Tree, lines: LineRange): Entry[] {
  const entries = grammar
    .matches("outline", tree, lines)
    .map(entryOf)
    .filter((entry) => touches(entry, lines));
  // A narrow pattern and a wide one may find the same definition. The earlier kind is the more exact.
  const seen = new Set<string>();
  return entries.sort(inTextOrder).filter((entry) => {
    const key = `${isDefinition(entry) || entry.kind} ${entry.line} ${entry.name} ${isImport(entry) && entry.from}`;
    return !seen.has(key) && seen.add(key);
  });
}

function entryOf({ captures }: QueryMatch): Entry {
  const nodes: Record<string, Node | undefined> = {};
  for (const { name, node } of captures) nodes[name] = node;
  const kind = nodes.namespace ? "namespace" : KINDS.find((kind) => nodes[kind])!;
  const { startPosition, endPosition } = (nodes.import ?? nodes[kind])!;
  const named = nodes.alias ?? nodes.name ?? nodes.namespace ?? nodes.export;
  return {
    kind,
    name: named?.text ?? "",
    first: startPosition.row,
    line: (named?.startPosition ?? startPosition).row,
    // A preprocessor line ends at the start of the next.
    last: Math.max(startPosition.row, endPosition.row - (endPosition.column === 0 ? 1 : 0)),
    from: (nodes.module ?? nodes.owner)?.text.replace(/^["'`<]|["'`>]$/g, "") ?? "",
    original: (nodes.alias && nodes.name?.text) ?? "",
  };
}

type Packed = [kind: number, name: string, first: number, line: number, last: number, from?: string, original?: string];

/** One string takes a fraction of the memory of the objects, and costs the garbage collector nothing. */
export function packOutline(entries: Entry[]): string {
  return JSON.stringify(
    entries.map(({ kind, name, first, line, last, from, original }): Packed => {
      const always = [KINDS.indexOf(kind), name, first, line - first, last - first] as const;
      return from ? [...always, from, original] : [...always];
    }),
  );
}

export function unpackOutline(packed: string): Entry[] {
  return (JSON.parse(packed) as Packed[]).map(([kind, name, first, line, last, from = "", original = ""]) => {
    return { kind: KINDS[kind]!, name, first, line: first + line, last: first + last, from, original };
  });
}

import type { Node, Tree } from "web-tree-sitter";
import { syntaxErrors, type SyntaxFault } from "./errors.ts";
import type { Grammar, LineRange } from "./grammars.ts";
import type { LanguageName } from "./languages.ts";
import { isDefinition, outlineOf, type Entry, type Kind } from "./outline.ts";

/** Its lines include its decorators, and the comment right above it. */
export interface Definition extends LineRange {
  kind: Kind;
  name: string;
  /** Where the name stands. */
  line: number;
  /** The type that it adds to from outside, as a Go method does, or else empty. */
  owner: string;
}

/** What an edit needs to know of a whole text. */
export interface Structure {
  /** In the order of the text, and what encloses before what it encloses. */
  definitions: Definition[];
  /** Those at the top level, and then the calls that pass a function, as a test does. Each has its comment. */
  statements: LineRange[];
  errors: SyntaxFault[];
}

/** What stands before a definition as its sibling, and belongs to it. */
const PREAMBLE = /comment|^(decorator|attribute_item|attribute_list|annotation)$/;
/** What holds a definition together with more that belongs to it. */
const WRAPPER =
  /^(decorated_definition|export_statement|template_declaration|(lexical|variable|field)_declaration|expression_statement)$/;

export function structureOf(grammar: Grammar, language: LanguageName, text: string): Structure {
  const tree = grammar.parse(text);
  try {
    const entries = outlineOf(grammar, tree, { first: 0, last: tree.rootNode.endPosition.row }).filter(isDefinition);
    const lines = text.split("\n");
    const statements = tree.rootNode.namedChildren.filter((node) => !PREAMBLE.test(node!.type));
    return {
      definitions: entries.map((entry) => definitionOf(entry, tree, lines)),
      statements: [...statements, ...callsWithCallbacks(tree)].map((node) => linesOf(node!, lines)),
      errors: syntaxErrors(tree, language),
    };
  } finally {
    tree.delete();
  }
}

function callsWithCallbacks({ rootNode }: Tree): Node[] {
  return rootNode.descendantsOfType(["arrow_function", "function_expression", "do_block"]).flatMap((node) => {
    const call = node!.type === "do_block" ? node!.parent : node!.parent?.parent;
    const isStatement = call?.type === "call" || call?.parent?.type === "expression_statement";
    return isStatement && call.type.startsWith("call") && lastRow(node!) > node!.startPosition.row ? call : [];
  });
}

function definitionOf({ kind, name, line, from, first, last }: Entry, tree: Tree, lines: string[]): Definition {
  const start = { row: first, column: Math.max(0, lines[first]!.search(/\S/)) };
  let node = tree.rootNode.descendantForPosition(start, { row: last, column: lines[last]!.trimEnd().length })!;
  // That is what holds the definition if it shares a line with something else, or is all of a body.
  if (node.startPosition.row < first || lastRow(node) > last) return { kind, name, line, owner: from, first, last };
  while (node.parent?.parent && (WRAPPER.test(node.parent.type) || node.parent.startIndex === node.startIndex)) {
    if (!WRAPPER.test(node.parent.type) && lastRow(node.parent) > last) break;
    node = node.parent;
  }
  return { kind, name, line, owner: from, first: linesOf(node, lines).first, last };
}

function linesOf(node: Node, lines: string[]): LineRange {
  let first = node.startPosition.row;
  for (let above = before(node); above && PREAMBLE.test(above.type); above = before(above)) {
    const { row, column } = above.startPosition;
    const isTrailing = /\S/.test(lines[row]!.slice(0, column));
    if (lastRow(above) < first - 1 || isTrailing || lines[row]!.startsWith("#!")) break;
    first = row;
  }
  return { first, last: lastRow(node) };
}

/** In Python and Ruby, the comment above a body's first statement lies outside that body. */
function before(node: Node): Node | null {
  return node.previousSibling ?? (node.parent && before(node.parent));
}

function lastRow({ startPosition, endPosition }: Node): number {
  return Math.max(startPosition.row, endPosition.row - (endPosition.column === 0 ? 1 : 0));
}

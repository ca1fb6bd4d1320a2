import type { Node } from "web-tree-sitter";
import type { Position } from "../../text/position.ts";
import type { Document } from "../files/document.ts";

const PROSE = /comment|string|heredoc|regex|^(jsx_)?text$|char(acter)?_literal/;
/** Code inside a string. */
const INTERPOLATION = /substitution|interpolation/;
/** A string's parts lie no deeper in it, and each step up the tree costs a descent from the root. */
const LEVELS = 3;

/** The smallest node that holds the character at `position`. */
export function nodeAt(document: Document, { line, column }: Position): Node | undefined {
  const [start, end] = [
    { row: line, column },
    { row: line, column: column + 1 },
  ];
  return document.withSyntax((syntax) => syntax.tree().rootNode.descendantForPosition(start, end)) ?? undefined;
}

/** Whether a node is, or is part of, a comment or a string. */
export function isProse(node: Node): boolean {
  let current: Node | null = node;
  for (let level = 0; current && level < LEVELS && !INTERPOLATION.test(current.type); level++) {
    if (current.isNamed && PROSE.test(current.type)) return true;
    current = current.parent;
  }
  return false;
}

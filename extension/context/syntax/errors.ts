import type { Node, Tree } from "web-tree-sitter";
import { wholeSlice } from "../../text/shorten.ts";
import type { LanguageName } from "./languages.ts";

const QUOTED_CHARACTERS = 40;

export interface SyntaxFault {
  line: number;
  /** As a phrase, such as `missing ")"`. */
  message: string;
}

export function syntaxErrors(tree: Tree, language: LanguageName): SyntaxFault[] {
  const faults = language === "python" ? indentationErrors(tree.rootNode) : [];
  const pending = tree.rootNode.hasError ? [tree.rootNode] : [];
  for (const node of pending) {
    const faulty = node.children.filter((child) => child!.hasError) as Node[];
    // An error may span a whole file, and the ones within it say more.
    if (faulty.length > 0) for (const child of faulty) pending.push(child);
    else faults.push(faultOf(node));
  }
  return faults.sort((a, b) => a.line - b.line);
}

function faultOf(node: Node): SyntaxFault {
  if (node.isMissing) return { line: node.startPosition.row, message: `missing "${node.type}"` };
  // A token that has no node of its own, such as the end of a statement, can be missing too.
  if (!node.isError) return { line: node.startPosition.row, message: `incomplete ${node.type.replaceAll("_", " ")}` };
  const quoted = wholeSlice(node.text, 0, QUOTED_CHARACTERS).split("\n")[0]!;
  return { line: node.startPosition.row, message: `cannot parse "${quoted}"` };
}

/** The grammar takes any indentation, which Python does not. */
function indentationErrors(root: Node): SyntaxFault[] {
  return [root, ...root.descendantsOfType("block")].flatMap((body) => {
    const statements = body!.namedChildren.filter((node) => !node!.isExtra && !node!.isError) as Node[];
    if (body !== root && statements.length === 0) {
      return { line: body!.startPosition.row, message: "missing an indented block" };
    }
    const column = body === root ? 0 : statements[0]!.startPosition.column;
    const startsLine = (node: Node, index: number): boolean =>
      node.startPosition.row !== statements[index - 1]?.endPosition.row;
    const stray = statements.find((node, index) => startsLine(node, index) && node.startPosition.column !== column);
    return stray && !body!.isError ? { line: stray.startPosition.row, message: "wrong indentation" } : [];
  });
}

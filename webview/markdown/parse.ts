import MarkdownIt, { type Token } from "markdown-it";
import { formulas } from "./formula/syntax.ts";

/** Rendering recurses, and a row of asterisks nests without limit. What is deeper keeps its text and loses its style. */
const DEEPEST = 40;
/** Short rows under a wide header would otherwise make a table grow with the square of its text. */
const MOST_MISSING_CELLS = 2000;
/** A longer paragraph is plain text. It is parsed again with each token, and thousands of styles in one lay out slowly. */
const LONGEST_STYLED = 10_000;

/** A token, and what stands between it and its closing token. */
export interface Tree {
  token: Token;
  children: Tree[];
  /** A fence with no closing line so far. */
  isOpen?: boolean;
}

// Without references, no block changes the meaning of an earlier one, and none is invisible.
const parser = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable("reference").use(formulas);
// "setup.py" is a file, and no site in Paraguay.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Where a link may lead is decided when it is rendered.
parser.validateLink = () => true;
parser.core.ruler.before("inline", "plain_when_long", ({ tokens }) => {
  for (const token of tokens) if (token.type === "inline" && token.content.length > LONGEST_STYLED) token.type = "text";
});

export function parse(source: string): Tree[] {
  return nest(parser.parse(source, { tableCellBudget: MOST_MISSING_CELLS }), 0);
}

function nest(tokens: Token[], depth: number): Tree[] {
  const open: Tree[][] = [[]];
  for (const token of tokens) {
    const siblings = open.at(-1)!;
    const here = depth + open.length;
    if (token.nesting === -1) open.pop();
    else if (token.nesting === 1 && here > DEEPEST) open.push(siblings);
    else {
      const tree = { token, children: nest(token.children ?? [], here), isOpen: isOpenFence(token) };
      siblings.push(tree);
      if (token.nesting === 1) open.push(tree.children);
    }
  }
  return open[0]!;
}

function isOpenFence({ type, content, map }: Token): boolean {
  if (type !== "fence") return false;
  const lines = content.split("\n").length - (/[^\n]$/.test(content) ? 0 : 1);
  return map![1] - map![0] <= lines + 1;
}

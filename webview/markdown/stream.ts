import { parse, type Tree } from "./parse.ts";

/**
 * Parses a text that grows. Only its last paragraph, list item, table row or line of code is read again with each
 * token, and all that is before stays the same objects.
 */
export class MarkdownStream {
  private text = "";
  private settled: Tree[] = [];
  /** The settled start of a list, a table or a fence. The first block of `pending` carries on from it. */
  private begun?: Tree;
  private pending = "";

  blocksOf(text: string): Tree[] {
    if (!text.startsWith(this.text)) Object.assign(this, new MarkdownStream());
    const added = text.slice(this.text.length);
    this.text = text;
    this.pending += added;
    if (added.includes("\n")) this.settle();
    return [...this.settled, ...this.joined(parse(this.pending))];
  }

  /** Goes by whole lines, because half of one may yet turn into something else. */
  private settle(): void {
    const end = this.pending.lastIndexOf("\n") + 1;
    const source = this.pending.slice(0, end).replace(/\r\n?/g, "\n");
    const blocks = parse(source);
    const last = blocks.pop();
    if (!last) return;
    if (blocks.length > 0) {
      this.settled = this.settled.concat(this.joined(blocks));
      this.begun = undefined;
    }
    const { start, rest } = split(last, source.split(/(?<=\n)/));
    if (start) this.begun = this.joined([start])[0];
    this.pending = rest.join("") + this.pending.slice(end);
  }

  private joined(blocks: Tree[]): Tree[] {
    return this.begun ? [join(this.begun, blocks[0]!), ...blocks.slice(1)] : blocks;
  }
}

/** The part of `block` that no later line can change, and lines that parse as the remainder. */
function split({ token, children }: Tree, lines: string[]): { start?: Tree; rest: string[] } {
  const lineOf = (tree: Tree): number => tree.token.map![0];
  const first = token.map![0];
  if (token.type.endsWith("list_open")) {
    return { start: { token, children: children.slice(0, -1) }, rest: lines.slice(lineOf(children.at(-1)!)) };
  }
  if (token.type === "table_open" && children[1]) {
    const [head, body] = children as [Tree, Tree];
    const rest = [...lines.slice(first, first + 2), ...lines.slice(lineOf(body.children.at(-1)!))];
    return { start: { token, children: [head, { ...body, children: body.children.slice(0, -1) }] }, rest };
  }
  if (token.type === "fence") {
    return {
      start: { token, children },
      rest: [lines[first]!, ...lines.slice(first + token.content.split("\n").length)],
    };
  }
  return { rest: lines.slice(first) };
}

function join(start: Tree, rest: Tree): Tree {
  switch (start.token.type) {
    case "fence":
      rest.token.content = start.token.content + rest.token.content;
      return rest;
    case "table_open":
      return { ...start, children: [start.children[0]!, join(start.children[1]!, rest.children[1]!)] };
    default:
      return { ...start, children: [...start.children, ...rest.children] };
  }
}

import type { Edit, Tree } from "web-tree-sitter";
import type { Grammar, LineRange } from "./grammars.ts";
import { inTextOrder, outlineOf, touches, type Entry } from "./outline.ts";

const ALL: LineRange = { first: 0, last: 2 ** 30 };

/** The tree and the outline of an open text. Edits are only noted; what they touched is redone when it is asked for. */
export class LiveTree {
  private parsed?: Tree;
  private isEdited = true;
  private entries: Entry[] = [];
  /** The lines whose entries are out of date. */
  private stale?: LineRange = ALL;

  constructor(
    private readonly grammar: Grammar,
    private readonly text: () => string,
  ) {}

  edit(edit: Edit): void {
    if (!this.parsed) return;
    this.parsed.edit(edit);
    this.isEdited = true;
    const [first, oldLast, last] = [edit.startPosition.row, edit.oldEndPosition.row, edit.newEndPosition.row];
    if (last !== oldLast) {
      const moved = (line: number): number => (line > oldLast ? line + last - oldLast : Math.min(line, last));
      for (const entry of this.entries) {
        if (entry.last < first) continue;
        [entry.first, entry.line, entry.last] = [moved(entry.first), moved(entry.line), moved(entry.last)];
      }
      this.stale &&= { first: moved(this.stale.first), last: moved(this.stale.last) };
    }
    this.markStale(first, last);
  }

  tree(): Tree {
    if (!this.isEdited) return this.parsed!;
    const old = this.parsed;
    this.parsed = this.grammar.parse(this.text(), old);
    this.isEdited = false;
    for (const { startPosition, endPosition } of old?.getChangedRanges(this.parsed) ?? []) {
      this.markStale(startPosition.row, endPosition.row);
    }
    old?.delete();
    return this.parsed;
  }

  outline(): Entry[] {
    const tree = this.tree();
    const { stale } = this;
    if (!stale) return this.entries;
    const kept = this.entries.filter((entry) => !touches(entry, stale));
    this.entries = kept.concat(outlineOf(this.grammar, tree, stale)).sort(inTextOrder);
    this.stale = undefined;
    return this.entries;
  }

  /** The names that `lines` call or use as types. */
  references(lines: LineRange): string[] {
    const nodes = this.grammar.matches("references", this.tree(), lines).map(({ captures }) => captures[0]!.node);
    return nodes.map((node) => node.text);
  }

  delete(): void {
    this.parsed?.delete();
  }

  private markStale(first: number, last: number): void {
    this.stale = { first: Math.min(first, this.stale?.first ?? first), last: Math.max(last, this.stale?.last ?? last) };
  }
}

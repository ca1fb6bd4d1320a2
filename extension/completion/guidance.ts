import type { Context } from "../context/context.ts";
import { indentOf, splitLine, type Cursor } from "./cursor.ts";
import { within } from "./deadline.ts";
import type { Block } from "./stop-rules.ts";
import { expandTabs } from "./tabs.ts";

/** What the parser and the language server tell the decoder. */
export interface Guidance {
  /** Set if a whole block is wanted, and not one line. */
  block?: Block;
  /** What remains to be typed of each name that can stand at the cursor. */
  names?: string[];
}

/** The name after `a.`, `a()?.`, `a->` or `a::`, and not the digits after `0.`. */
const MEMBER_ACCESS = /(?<=(?:[\p{L}_$]\p{N}*|[)\]>])[?!]?(?:\.|->|::))[\p{L}\p{N}_$]*$/u;
/** Here a statement may well be making a new member. */
const OWN_MEMBER = /^\s*(self|this|cls|\$this|exports|module\.exports)(\.|->)\w*$/;

export async function guidanceAt(context: Context, cursor: Cursor, patienceMs: number): Promise<Guidance> {
  const { path, line, column, lines } = cursor;
  const { before, after } = splitLine(cursor);
  if ((before + after).trim() === "") {
    const header = (await within(patienceMs, context.surroundings({ path, line, column })))?.emptyBlockHeader;
    if (header === undefined) return {};
    const indent = (text: string): number => indentOf(expandTabs(text, path));
    return { block: { headerIndent: indent(lines.at(header)!), bodyIndent: indent(before) } };
  }

  const begun = MEMBER_ACCESS.exec(before);
  if (!begun || OWN_MEMBER.test(before)) return {};
  const [surroundings, served] = await Promise.all([
    within(patienceMs, context.surroundings({ path, line, column: begun.index })),
    within(patienceMs, cursor.server?.members(begun.index)),
  ]);
  const members = served ?? surroundings?.members ?? [];
  const names = members.filter((name) => name.startsWith(begun[0])).map((name) => name.slice(begun[0].length));
  // With no match, the user is writing a name that does not exist yet.
  return names.length > 0 ? { names } : {};
}

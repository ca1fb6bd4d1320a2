import type { Position } from "../../text/position.ts";
import type { Document } from "../files/document.ts";
import { LIMITS } from "../limits.ts";
import { headerStart } from "../text/headers.ts";
import { filledLines, indentOf, isBlank } from "../text/lines.ts";
import { isProse, nodeAt } from "./prose.ts";

/** Headers that open a block without a brace, by family. They are tested on the header's lines, joined. */
const OPENS_WITH_WORDS: Record<string, RegExp> = {
  python: /^(async|def|class|if|elif|else|for|while|try|except|finally|with|match|case)\b.*:$/,
  ruby: /^((private |protected )?def|class|module|if|elsif|else|unless|while|until|for|when|begin|rescue|ensure)\b(?!.*(\bend$|\) = ))|\bdo( \|.*\|)?$/,
  lua: /\bfunction\b[^()]*\([^()]*\)$|\b(then|do|else|repeat)$/,
  bash: /\b(then|do|else)$/,
  jvm: /^(\w+ )*(def|fun) .*=$/,
};
/** A brace may be followed by a closure's parameters. */
const OPENS_WITH_BRACE = /\{( *(\|.*\||[\w, ()]+ (->|=>|in)))?$/;
const COMMENTS: Record<string, RegExp> = {
  python: /\s+#[^"']*$/,
  ruby: /\s+#[^"'{]*$/,
  bash: /\s+#[^"']*$/,
  lua: /\s+--[^"']*$/,
};
const SLASH_COMMENT = /\s+(\/\/[^"']*|\/\*.*\*\/\s*)$/;

/** Braces around data. The tree knows them if it is whole, and else what stands before them gives them away. */
const DATA_NODE =
  /^(object|object_pattern|dictionary|set|hash|table|literal_value|named_imports|export_clause|(scoped_)?use_list|.*initializer(_list|_expression)?)$/;
const BEFORE_DATA = /([=(,:[?]|\b(return|import|export|default))\s*\{$/;

/**
 * The line of the header whose whole body is the blank line at the cursor. An empty block is a syntax error in many
 * languages and its closer may be missing, so the lines decide, and the tree only rules out prose and data.
 */
export function emptyBlockHeader(document: Document, { line, column }: Position): number | undefined {
  const { lines, family } = document;
  const [last] = isBlank(lines[line]!) ? filledLines(lines, line, -1, 1) : [];
  if (last === undefined || lines[last]!.length > LIMITS.lineCharacters) return undefined;
  const first = headerStart(lines, last);
  const codeOn = (text: string): string =>
    text
      .slice(0, LIMITS.lineCharacters)
      .replace(COMMENTS[family] ?? SLASH_COMMENT, "")
      .trimEnd();
  const header = lines
    .slice(first, last + 1)
    .map((text) => codeOn(text).trim())
    .join(" ");

  const hasBrace = OPENS_WITH_BRACE.test(header) && family !== "python" && family !== "lua";
  if (!hasBrace && !OPENS_WITH_WORDS[family]?.test(header)) return undefined;
  const indent = indentOf(lines[first]!);
  const next = lines[filledLines(lines, line, 1, 1)[0] ?? -1] ?? "";
  const isClosed = /^\s*(\}|(end|fi|done|else|elif|elsif|elseif|until|when|rescue|ensure)\b)/.test(next);
  if (indentOf(next) > indent && !(hasBrace && next.trimStart().startsWith("}"))) return undefined;
  // Without a closer, only the cursor's indentation says that it is inside.
  if (!isClosed && column > 0 && indentOf(lines[line]!.slice(0, column)) <= indent) return undefined;
  if (!isClosed && column === 0 && family !== "python" && next !== "") return undefined;

  const opener = nodeAt(document, { line: last, column: codeOn(lines[last]!).length - 1 });
  if (opener && isProse(opener)) return undefined;
  const holder = opener?.parent?.type ?? "ERROR";
  const isData = hasBrace && (holder === "ERROR" ? BEFORE_DATA.test(header) : DATA_NODE.test(holder));
  return isData ? undefined : first;
}

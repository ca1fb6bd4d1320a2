// Formulas in Markdown. Prices and shell variables have dollars too, and must stay text.
import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";

/** In characters. It also bounds the search for a closing delimiter. */
const LONGEST = 2000;
const MOST_LINES = 60;

const CLOSING: Record<string, string> = { $$: "$$", $: "$", "\\(": "\\)", "\\[": "\\]" };
const MATHEMATICAL = /[\\^_=+<>]/;

export function formulas(parser: MarkdownIt): void {
  parser.inline.ruler.before("escape", "formula", formula);
  parser.block.ruler.before("table", "formula_lines", formulaLines, { alt: ["paragraph"] });
}

function formula(state: StateInline, silent: boolean): boolean {
  const { src, pos, posMax } = state;
  const opening = /^(?:\$\$?|\\[([])/.exec(src.slice(pos, pos + 2))?.[0];
  if (!opening) return false;
  const closing = CLOSING[opening]!;
  const rest = src.slice(pos + opening.length, Math.min(posMax, pos + LONGEST));
  let length = rest.indexOf(closing);
  while (closing === "$" && length > 0 && rest[length - 1] === "\\") length = rest.indexOf(closing, length + 1);
  if (length <= 0) return false;

  const tex = rest.slice(0, length);
  if (!isFormula(src[pos - 1] ?? "", opening, tex, rest[length + closing.length] ?? "")) return false;
  if (!silent) {
    const token = state.push(opening === "$$" || opening === "\\[" ? "display_formula" : "formula", "", 0);
    token.content = tex;
    token.markup = opening + tex + closing;
  }
  state.pos += opening.length + length + closing.length;
  return true;
}

function isFormula(before: string, opening: string, tex: string, after: string): boolean {
  if (tex.trim() === "" || tex.includes("`")) return false;
  const isProse = !MATHEMATICAL.test(tex) && /[a-z]{4}|(^|\s)[a-z]{3}\s|^[\d.,]+\s+[a-z]{2}/i.test(tex);
  switch (opening) {
    case "\\(":
      return true;
    // These are also how Markdown escapes brackets, as in "a\[0\]".
    case "\\[":
      return !/\w/.test(before) && !isProse && !/^\w+$/.test(tex);
    case "$$":
      return !isProse;
    default: {
      // As in "$5-$10", "$HOME/$USER" and "${a}${b}", a dollar that a name or a number follows closes nothing.
      if (/[\w$]/.test(before) || /[\w${(@#?]/.test(after) || /["\n]/.test(tex) || isProse) return false;
      const [isSpacedBefore, isSpacedAfter] = [/^\s/.test(tex), /\s$/.test(tex)];
      return isSpacedBefore ? isSpacedAfter && /[\\^_=]|^ \w $/.test(tex) : !isSpacedAfter;
    }
  }
}

/** Makes one paragraph of a formula's lines, which might otherwise be taken for a list, a heading or a table. */
function formulaLines(state: StateBlock, first: number, end: number, silent: boolean): boolean {
  const textOf = (line: number): string =>
    state.src.slice(state.bMarks[line]! + state.tShift[line]!, state.eMarks[line]);
  const opening = /^(?:\$\$|\\\[)/.exec(textOf(first))?.[0];
  if (!opening || state.sCount[first]! - state.blkIndent >= 4) return false;
  if (textOf(first).includes(CLOSING[opening]!, opening.length)) return false;
  if (silent) return true;

  const lines = [textOf(first)];
  for (let line = first + 1; line < Math.min(end, first + MOST_LINES); line++) {
    const text = textOf(line);
    if (text === "" || /^(```|~~~)/.test(text) || state.sCount[line]! < state.blkIndent) break;
    lines.push(text);
    if (text.includes(CLOSING[opening]!)) break;
  }
  state.line = first + lines.length;
  state.push("paragraph_open", "p", 1).map = [first, state.line];
  Object.assign(state.push("inline", "", 0), { content: lines.join("\n"), children: [] });
  state.push("paragraph_close", "p", -1);
  return true;
}

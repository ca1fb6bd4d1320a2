// Finds what may be mentions in a question, and writes them. Which of them name something is decided later.
import { extname } from "node:path";
import { languageOf } from "../../context/syntax/languages.ts";
import { withLf } from "../../workspace/text/lines.ts";

export const KEYWORDS = ["selection", "problems", "diff", "repo"] as const;
export type Keyword = (typeof KEYWORDS)[number];

export interface Reference {
  /** A keyword, a path or a symbol. */
  name: string;
  /** From "@name:10-24", and so counted from 1. */
  lines?: { from: number; to: number };
  /** From "@name#symbol". */
  symbol?: string;
  /** Nothing but a mention is written like this, so it must not fail in silence. */
  isPlain: boolean;
}

export interface Found extends Reference {
  /** What it is if the next words belong to it, as in "@my notes.md". */
  longer?: Reference;
}

const FENCED = /^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})[^]*?(?:^[ \t]*\1[`~]*[ \t]*$|(?![^]))/gm;
const INLINE_CODE = /(?<![`\\])(`{1,2})[^`\n]+\1/g;
/** An address has a letter before its @, and an import a quote. Chinese and Japanese put no space there. */
const START = /(?<=^|[\s([{,;*“\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー，。、：（])@(?=[^\s@])/gu;
const QUOTED = /^"((?:[^"\\\n]|\\.)+)"/;
/** Up to a space or a mark that ends a clause. It does not start with an operator. */
const BARE = /^(?![\])}{=@:!?*#\\-]|\/+(?:\s|$))(?:\\ |[^\s,;"`<>，。、：；？！（）”])+/;
/** A few words, of which the last has an extension. */
const WITH_SPACES = /^(?:[^\s@"]+ ){1,5}?[^\s@".]+(?:\.\w+)+(?::\d+(?:-\d+)?)?/;
/** ":10-24", ":10:5" with a column, "#L10-L24" as on GitHub, or "#symbol". */
const SUFFIX = /(?:(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?|#([\p{L}_$#][\p{L}\p{N}_$#.]*))/u;
const [SUFFIX_FIRST, SUFFIX_LAST] = [new RegExp(`^${SUFFIX.source}`, "u"), new RegExp(`${SUFFIX.source}$`, "u")];
/** No path is longer, and it bounds the work on each @. */
const REACH = 500;

const DECLARATION = "def|class|async|public|private|protected|static|final|export|fun|func|void|var|val|let|override";
/** What follows a decorator or an annotation that starts its line. */
const DECORATED = new RegExp(
  `^(?:\\((?!\\) )|\\s*\\n\\s*@[\\w.]+[(\\n]|\\s+(?:${DECLARATION}) |\\s*\\n.*[{;][ \\t]*(?:\\n|$))`,
);
const OTHER_FILES = /^\.(mdx?|rst|txt|jsonc?|ya?ml|toml|ini|cfg|xml|html|s?css|vue|svelte|sql|csv|lock|ipynb|env|pem)$/;

export function isKeyword(name: string): name is Keyword {
  return (KEYWORDS as readonly string[]).includes(name);
}

/** In the order of the question, and none from its code spans and blocks. */
export function findReferences(question: string): Found[] {
  const prose = withLf(question).replace(FENCED, "").replace(INLINE_CODE, "``");
  return [...prose.matchAll(START)].flatMap(({ index }) => {
    const before = prose.slice(Math.max(0, index - REACH), index);
    return read(before.slice(before.lastIndexOf("\n") + 1), prose.slice(index + 1, index + REACH)) ?? [];
  });
}

/** The mention that `findReferences` reads as this path. */
export function mentionOf(name: string, suffix = ""): string {
  const isBare = !isKeyword(name) && bareName(name) === name && !/[#\\]|:\d/.test(name);
  return `@${isBare ? name : `"${name.replace(/["`\\]/g, "\\$&")}"`}${suffix}`;
}

function read(before: string, after: string): Found | undefined {
  const quoted = QUOTED.exec(after);
  if (quoted) {
    const suffix = suffixOf(SUFFIX_FIRST.exec(after.slice(quoted[0].length)));
    const name = quoted[1]!.replace(/\\(["`\\])/g, "$1");
    return { name: isKeyword(name) ? `./${name}` : name, ...suffix, isPlain: true };
  }
  const written = bareName(after);
  const reference = referenceOf(written.replaceAll("\\ ", " "));
  if (reference.name === "" || (!reference.isPlain && isCode(before, reference.name, after.slice(written.length))))
    return;
  const longer = reference.isPlain && extname(reference.name) ? undefined : WITH_SPACES.exec(after)?.[0];
  return { ...reference, ...(longer && { longer: referenceOf(longer) }) };
}

/** Without the sentence's punctuation, a call's arguments, or words of another script that follow with no space. */
function bareName(text: string): string {
  let name = (BARE.exec(text)?.[0] ?? "").replace(/(?<=^\w+|\.\w+|:\d+|\d-\d+)[^\p{ASCII}\p{sc=Latin}][^./]*$/u, "");
  name = name.replace(/(?<=^[\w.]+|#[\w.]+)\(.*|['’]s$/, "");
  const isOpen = (opener: string, closer: string): boolean => name.split(opener).length >= name.split(closer).length;
  for (;;) {
    name = name.replace(/(?<![.:!?'’*}])[.:!?'’*}]+$/, "");
    const closer = name.at(-1);
    if ((closer !== ")" && closer !== "]") || isOpen(closer === ")" ? "(" : "[", closer)) return name;
    name = name.slice(0, -1);
  }
}

function referenceOf(written: string): Reference {
  const suffix = SUFFIX_LAST.exec(written);
  const name = written.slice(0, suffix?.index);
  const isFile = languageOf(name) !== undefined || OTHER_FILES.test(extname(name) || name);
  return { name, ...suffixOf(suffix), isPlain: suffix !== null || isFile || /^(\.\.?|~)\/|\/$/.test(name) };
}

function suffixOf(match: RegExpExecArray | null): Pick<Reference, "lines" | "symbol"> {
  const [, from, to = from, symbol] = match ?? [];
  if (from) return { lines: { from: Number(from), to: Number(to) } };
  return symbol ? { symbol: symbol.replace(/\.+$/, "") } : {};
}

/** Whether a word is part of code that was pasted without a fence. */
function isCode(before: string, name: string, after: string): boolean {
  if (/^\s*(\|\||[-+])?=/.test(after)) return true;
  if (isKeyword(name) || name.includes("/")) return false;
  return /(^\s+\*|\/\*\*|\/\/+)\s*$/.test(before) || (before.trim() === "" && DECORATED.test(after));
}

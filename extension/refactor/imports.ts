import { languageOf } from "../context/syntax/languages.ts";
import { headerFrom } from "../context/text/headers.ts";
import { isBlank } from "../context/text/lines.ts";
import { linesIn, replaced, withoutBlankEnds } from "./lines.ts";
import type { LineRange, Source } from "./work.ts";

const IMPORT = new RegExp(
  "^(import\\s|from \\S+ import |#include\\b|use [\\w\\\\]+(::|\\\\|;)|using (static )?[\\w.]+;|" +
    "require(_relative)? ['\"]|(const|local) [^=]+= require\\(['\"][^)]*\\);?$)",
);
const PACKAGE = /^package [\w.]+;?$/;
/** What has to stay above a file's first import. A comment is that only if a blank line follows. */
const PREAMBLE =
  /^(?:\s*(?:#!.*|package .*|<\?php.*|#pragma once|["']use \w+["'];?|"""[^]*?"""|(?:(?:(?:\/\/|#|--).*\n)+|\/\*(?:(?!\*\/)[^])*\*\/\n)(?=\n|package ))\n?)*/;

export function hasHeader(lines: readonly string[]): boolean {
  return lines.some((line) => IMPORT.test(line) || PACKAGE.test(line));
}

/** The import statements that start at the margin. */
export function importsIn(lines: readonly string[]): LineRange[] {
  const found: LineRange[] = [];
  for (let first = 0; first < lines.length; first++) {
    if (!IMPORT.test(lines[first]!)) continue;
    const isOpen = /[({]\s*$/.test(lines[first]!);
    let last = isOpen ? first : headerFrom(lines, first).at(-1)!;
    while (isOpen && last < lines.length - 1 && !/^\s*[)}]/.test(lines[last]!)) last++;
    found.push({ first, last });
    first = last;
  }
  return found;
}

/**
 * Takes the imports off the top of `code`, with the comments and the package line above them. In a file without a
 * grammar, such as a README, there is no telling where else they could go.
 */
export function splitImports(
  code: string[],
  { name, language }: Omit<Source, "text">,
): { imports: string[][]; rest: string[] } {
  const imports: string[][] = [];
  if (!languageOf(name, language)) return { imports, rest: code };
  const start = code.findIndex((line) => !isFiller(line));
  let next = PACKAGE.test(code[start] ?? "") ? start + 1 : 0;
  for (const statement of importsIn(code)) {
    if (!code.slice(next, statement.first).every(isFiller)) break;
    const lines = linesIn(code, statement);
    // Go's group may hold both new imports and old ones.
    if (lines[0] !== "import (") imports.push(lines);
    else imports.push(...lines.slice(1, -1).flatMap((line) => (isBlank(line) ? [] : [[`import ${line.trim()}`]])));
    next = statement.last + 1;
  }
  return { imports, rest: withoutBlankEnds(code.slice(next)) };
}

/** `file` with those of `imports` that it lacks. */
export function withImports(file: string[], imports: readonly string[][]): string[] {
  return imports.reduce(withImport, file);
}

function withImport(file: string[], statement: string[]): string[] {
  const present = importsIn(file);
  const words = wordsOf(statement);
  const akin = present.filter((it) => moduleOf(linesIn(file, it)) === moduleOf(statement));
  if (akin.some((it) => words.isSubsetOf(wordsOf(linesIn(file, it))))) return file;
  const narrower = moduleOf(statement) && akin.find((it) => wordsOf(linesIn(file, it)).isSubsetOf(words));
  const outdated = narrower || present.find((it) => isMoved(linesIn(file, it), statement));
  if (outdated) return replaced(file, outdated, statement);

  const known = wordsOf(moduleOf(statement) ? akin.flatMap((it) => linesIn(file, it)) : []);
  statement = withoutNames(statement, known);
  const last = lastAtTop(file, present);
  if (last && file[last.first] === "import (") {
    return file.toSpliced(last.last, 0, statement[0]!.replace("import ", "\t"));
  }
  if (last) return file.toSpliced(last.last + 1, 0, ...statement);
  const preamble = PREAMBLE.exec(file.join("\n"))![0].trimEnd();
  const at = preamble === "" ? 0 : preamble.split("\n").length;
  return file.toSpliced(at, 0, ...(at > 0 ? [""] : []), ...statement, ...(isBlank(file[at] ?? "") ? [] : [""]));
}

/** Whether `statement` takes all the names of `old` from another module. What `*` or `self` brings in is not named. */
function isMoved(old: string[], statement: string[]): boolean {
  const module = moduleOf(old);
  if (!module || !moduleOf(statement) || /[*]|\bself\b| as _\b/.test(old.join(" "))) return false;
  const names = new Set([...wordsOf(old)].filter((word) => word !== module && !word.endsWith("::")));
  return names.isSubsetOf(wordsOf(statement).difference(wordsOf([moduleOf(statement)!])));
}

/** Without the `known` names between its braces, since TypeScript and Rust refuse a name that is imported twice. */
function withoutNames(statement: string[], known: Set<string>): string[] {
  const shortened = (whole: string, open: string, names: string, close: string): string => {
    const missing = names.split(",").filter((name) => !wordsOf([name]).isSubsetOf(known));
    return known.size > 0 && missing.length > 0 ? open + missing.join(",").trim() + close : whole;
  };
  return statement
    .join("\n")
    .replace(/(\{\s*)([^{}]*?)(,?\s*\})/, shortened)
    .split("\n");
}

/** The end of the first run of imports. A later one may lie below the code that needs the new import. */
function lastAtTop(file: string[], imports: LineRange[]): LineRange | undefined {
  return imports.find(({ last }, index) => {
    const next = imports[index + 1];
    return !next || !file.slice(last + 1, next.first).every(isFiller);
  });
}

function isFiller(line: string): boolean {
  return /^\s*($|\/\/|#|\/?\*)/.test(line);
}

/** Only of a statement that takes names from a module. */
function moduleOf(statement: string[]): string | undefined {
  const text = statement.join(" ");
  return (/^use ([\w:]+)::/.exec(text) ?? /\bfrom ["']?([^\s"';]+)/.exec(text))?.[1];
}

/** `a as b` is one word, since it does not bring in `a`. */
function wordsOf(statement: string[]): Set<string> {
  const text = statement.join(" ").replaceAll(" as ", "=").replaceAll("::", ":: ");
  return new Set(text.match(/[^\s"'`,;(){}<>]+/g));
}

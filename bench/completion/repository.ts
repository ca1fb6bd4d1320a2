import { globSync, readFileSync } from "node:fs";
import { extname, join, resolve } from "node:path";

export interface SourceFile {
  root: string;
  path: string;
  lines: string[];
  /** The same lines, with the characters of strings and comments replaced by signs. */
  masked: string[];
}

export interface Repository {
  root: string;
  files: SourceFile[];
}

const LINE_LENGTH = { least: 4, most: 120 };
/** Stands for a comment, or a string that spans lines. */
const PROSE = "\0";

/** Tests are most of the lines of many repositories, and repeat themselves far more than other code does. */
export const TEST_FILE = /(^|[\\/._-])(tests?|spec)[\\/._-]/;

const SCRIPT = /\/\/.*|\/\*[^]*?\*\/|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const STRINGS_AND_COMMENTS: Record<string, RegExp> = {
  ".py": /#.*|"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g,
  ".rs": /\/\/.*|\/\*[^]*?\*\/|\br(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\\n])'/g,
  ".go": SCRIPT,
  ".js": SCRIPT,
  ".ts": SCRIPT,
  ".tsx": SCRIPT,
};

export function readRepository(folder: string): Repository {
  const root = resolve(folder);
  const patterns = Object.keys(STRINGS_AND_COMMENTS).map((extension) => `**/*${extension}`);
  const names = globSync(patterns, { cwd: root, exclude: ["**/{node_modules,vendor,dist,target}/**"] })
    .filter((name) => !TEST_FILE.test(name))
    .sort();
  if (names.length === 0) throw new Error(`${folder} has no file that matches ${patterns.join(", ")}`);
  return { root, files: names.map((name) => sourceFile(root, name, readFileSync(join(root, name), "utf8"))) };
}

export function sourceFile(root: string, name: string, text: string): SourceFile {
  const lines = text.split(/\r?\n/);
  const mask = (match: string): string => match.replace(/[^\n]/g, /^[#/]|^"""|\n/.test(match) ? PROSE : '"');
  const masked = lines.join("\n").replace(STRINGS_AND_COMMENTS[extname(name)]!, mask);
  return { root, path: join(root, name), lines, masked: masked.split("\n") };
}

/** The numbers of the lines that are worth completing: code with no comment. ASCII, so that a key is a column. */
export function codeLines({ lines, masked }: SourceFile): number[] {
  return [...lines.keys()].filter((line) => {
    const text = lines[line]!;
    const fits = text.trim().length >= LINE_LENGTH.least && text.length <= LINE_LENGTH.most;
    return fits && /^[\t -~]*[!-~]$/.test(text) && !masked[line]!.includes(PROSE);
  });
}

export function indentationOf(line: string): string {
  return /^[ \t]*/.exec(line)![0];
}

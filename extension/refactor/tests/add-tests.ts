import { isBlank } from "../../context/text/lines.ts";
import { splitImports, withImports } from "../imports.ts";
import { gistOf, withoutBlankEnds } from "../lines.ts";
import { dedented, gapBefore, leadOf } from "../quote.ts";
import { withoutEcho } from "../reply/echo.ts";
import { reindented, stepOf } from "../reply/indentation.ts";
import type { LineRange, Source } from "../work.ts";

/** The first line of what holds a file's tests, in the languages where they cannot stand alone. */
const SUITE = /^\s*([\w@]+ )*(class \w*(Test|Spec)\w*|mod tests? \{)/;
const NEEDS_NO_SUITE = /\.(py|go|[cm]?[jt]sx?)$/;

/** The target's lines with `code` after its last test. None of its own lines goes. */
export function withTests(code: string[], target: Source): string[] {
  const file = target.text.split("\n");
  // In Rust, what a test imports stays with it.
  const { imports, rest } = target.name.endsWith(".rs")
    ? { imports: [], rest: dedented(code) }
    : splitImports(dedented(code), target);
  const suite = NEEDS_NO_SUITE.test(target.name) ? undefined : suiteIn(file);
  const own = suite && suiteIn(rest);
  const end = suite?.last ?? withoutTrailingBlanks(file).length;
  const above = withoutTrailingBlanks(file.slice(0, end));

  const known = new Set(gistOf(file.slice(suite?.first)));
  const inner = (own ? rest.slice(own.first + 1, own.last) : rest).filter(
    (line, index) => !(index === 0 && line.trim() === "{") && !(/^\s*use /.test(line) && known.has(line.trim())),
  );
  const lead = suite ? leadOf(file[suite.first]!) + (stepOf(file) ?? "    ") : "";
  const tests = reindented(withoutEcho(withoutBlankEnds(inner), [], above, []), [lead], file);
  if (tests.length === 0) return file;
  const below = suite ? file.slice(end) : [""];
  return withImports([...above, ...gapBefore(lead, target.name), ...tests, ...below], imports);
}

function suiteIn(lines: string[]): LineRange | undefined {
  const first = lines.findIndex((line) => SUITE.test(line));
  if (first < 0) return undefined;
  const closers = ["}", "end"].map((closer) => leadOf(lines[first]!) + closer);
  const last = lines.findIndex((line, index) => index > first && closers.includes(line.trimEnd()));
  return last < 0 ? undefined : { first, last };
}

function withoutTrailingBlanks(lines: string[]): string[] {
  return lines.slice(0, lines.findLastIndex((line) => !isBlank(line)) + 1);
}

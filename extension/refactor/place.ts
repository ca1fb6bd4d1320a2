import { isBlank } from "../context/text/lines.ts";
import { hasHeader, splitImports, withImports } from "./imports.ts";
import { linesIn, replaced, withoutBlankEnds } from "./lines.ts";
import { dedented } from "./quote.ts";
import { unwrapped, withoutEcho } from "./reply/echo.ts";
import { reindented } from "./reply/indentation.ts";
import type { LineRange, Source } from "./work.ts";

/** The lines with `code` in place of `region`: less what it repeats, indented to fit, and its imports at the top. */
export function place(code: readonly string[], source: Source, region: LineRange): string[] {
  const file = source.text.split("\n");
  const original = linesIn(file, region);
  const [above, below] = [file.slice(0, region.first), file.slice(region.last + 1)];
  const core = withoutBlankEnds(original);
  const whole = withoutEcho(withoutBlankEnds(code), core, above, below);
  const { imports, rest } = hasHeader(dedented(core)) ? { imports: [], rest: whole } : splitImports(whole, source);
  const own = unwrapped(withoutEcho(rest, core, above, below), core, above);
  const body = reindented(own, core.length > 0 ? core : original, file);

  const first = region.first + (core.length > 0 ? original.findIndex((line) => !isBlank(line)) : 0);
  if (core.length === 0 && body.length === 0) return withImports(file, imports);
  // The empty line after a file's last line break stays.
  const length = core.length || (first === file.length - 1 && original[0] === "" ? 0 : 1);
  return withImports(replaced(file, { first, last: first + length - 1 }, body), imports);
}

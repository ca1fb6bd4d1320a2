import { filledLines, range } from "./lines.ts";

const LONGEST_HEADER = 12;

/** How many more round and square brackets a line opens than it closes. */
function opened(line: string): number {
  const code = line.replace(/"[^"]*"|'[^']*'/g, "");
  return (code.match(/[([]/g)?.length ?? 0) - (code.match(/[)\]]/g)?.length ?? 0);
}

/** The lines of the signature that starts on `first`: up to where its brackets close or its body opens. */
export function headerFrom(lines: readonly string[], first: number): number[] {
  let depth = 0;
  for (let line = first; line < Math.min(lines.length, first + LONGEST_HEADER); line++) {
    depth += opened(lines[line]!);
    if (depth <= 0 || /(\)|=>)\s*\{\s*$/.test(lines[line]!)) return range(first, line);
  }
  return [first];
}

/** The first line of the header that ends on `last`, which may hold only a brace or the end of a parameter list. */
export function headerStart(lines: readonly string[], last: number): number {
  const end = lines[last]!.trim() === "{" ? (filledLines(lines, last, -1, 1)[0] ?? last) : last;
  let depth = 0;
  for (let line = end; line >= Math.max(0, end - 4 * LONGEST_HEADER); line--) {
    depth += opened(lines[line]!);
    if (depth >= 0) return line;
  }
  return end;
}

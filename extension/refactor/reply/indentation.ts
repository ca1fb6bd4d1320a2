import { isBlank } from "../../context/text/lines.ts";
import { dedented, leadOf, marginOf } from "../quote.ts";

/** `code` indented to take the place of `original`, with the tabs or spaces of `file`. */
export function reindented(code: readonly string[], original: readonly string[], file: readonly string[]): string[] {
  const own = dedented(original);
  const lines = restyled(dedented(code), stepOf(own) ?? stepOf(file));
  const margin = original.every(isBlank) ? (original[0] ?? "") : marginOf(original);
  return withFirstLineAligned(lines, own).map((line) => (isBlank(line) ? line : margin + line));
}

/** What most lines add to the indentation of the line before, if they add anything. */
export function stepOf(lines: readonly string[]): string | undefined {
  // The stars of a block comment are aligned, not indented.
  const leads = lines.filter((line) => !isBlank(line) && !/^\s* \*/.test(line)).map(leadOf);
  const steps = leads.flatMap((lead, index) => {
    const before = leads[index - 1];
    return before !== undefined && lead.length > before.length && lead.startsWith(before)
      ? lead.slice(before.length)
      : [];
  });
  return [...Map.groupBy(steps, (step) => step)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

/** Only tabs and spaces are exchanged: another number of spaces may be alignment, or what was asked for. */
function restyled(lines: string[], wanted: string | undefined): string[] {
  const used = stepOf(lines);
  if (!used || !wanted || used[0] === wanted[0]) return lines;
  const levels = new RegExp(`^(?:${used})+`);
  return lines.map((line) => line.replace(levels, (lead) => wanted.repeat(lead.length / used.length)));
}

/**
 * Code may start deeper than it goes on, as a method does that holds a string at the margin. A model then moves the
 * first line to the margin, and perhaps the others with it.
 */
function withFirstLineAligned(lines: string[], original: string[]): string[] {
  const [first = ""] = original;
  const [lead, opening] = [leadOf(first), first.trimStart().split("(")[0]!];
  if (lead === "" || opening === "" || !lines[0]?.startsWith(opening)) return lines;
  const known = new Set(original);
  const deep = lines.slice(1).filter((line) => !isBlank(line) && line !== line.trimStart());
  const isAllMoved = deep.some((line) => known.has(lead + line) && !known.has(line));
  const isMoved = (line: string): boolean => known.has(lead + line) || !known.has(line);
  return lines.map((line, index) =>
    index === 0 || (isAllMoved && !isBlank(line) && isMoved(line)) ? lead + line : line,
  );
}

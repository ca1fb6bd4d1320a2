import { BOM, encodingOf, textOf, UNKNOWN } from "./encoding.ts";
import { hunksBetween, patched, type Hunk } from "./hunks.ts";
import { endOf, linesOf, withLf } from "./lines.ts";

const NOT_ASCII = /\P{ASCII}/u;

/** The bytes of the file `name` once it holds `text`. Those of every line that stays are copied. */
export function rewrite(name: string, bytes: Buffer, text: string): Buffer {
  const encoding = encodingOf(bytes);
  const raw = encoding.decode(bytes);
  const mark = encoding === UNKNOWN ? encoding.decode(Buffer.from(BOM)) : BOM;
  const bom = raw.startsWith(mark) ? mark : "";
  const lines = linesOf(raw.slice(bom.length));
  const hunks = hunksBetween(linesOf(textOf(bytes)), linesOf(text));

  const risky = encoding === UNKNOWN && hunks.find((hunk) => !isAscii(lines, hunk));
  if (risky) {
    const cause = `${name} is not UTF-8, and the edit at line ${risky.start + 1} touches text that is not ASCII.`;
    throw new Error(`${cause} Convert the file to UTF-8, or open it in VS Code with its own encoding.`);
  }
  const edited = patched(
    lines,
    hunks.map((hunk) => withLineEnds(lines, hunk)),
  );
  // A CR and the LF of an empty line after it would be read as one line end.
  const apart = edited.map((line, index) => (line === "\n" && edited[index - 1]?.endsWith("\r") ? "\r\n" : line));
  return encoding.encode(bom + apart.join(""));
}

function isAscii(lines: string[], { start, end, lines: added }: Hunk): boolean {
  return !lines
    .slice(start, end)
    .concat(added)
    .some((line) => NOT_ASCII.test(line));
}

/** A new line ends like the one that it replaces, or else like its neighbour. */
function withLineEnds(lines: string[], hunk: Hunk): Hunk {
  const { start, end } = hunk;
  // A hunk holds unchanged lines if the search for them was cut short.
  const replaced = Map.groupBy(lines.slice(start, end).reverse(), withLf);
  const ended = hunk.lines.map((line, index) => {
    const nearest = Math.max(0, Math.min(start + index, end - 1));
    const lineEnd = endOf(lines[nearest] ?? "") || endOf(lines[nearest - 1] ?? "\n");
    return replaced.get(line)?.pop() ?? line.replace("\n", lineEnd);
  });
  return { start, end, lines: ended };
}

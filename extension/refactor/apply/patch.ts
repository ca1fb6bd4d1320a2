// Models miscount a hunk's lines and guess its position, so a strict reader would refuse most of their diffs.
import { isBlank } from "../../context/text/lines.ts";
import { replaced } from "../lines.ts";

export interface Hunk {
  /** With their marks. */
  lines: string[];
  before: string[];
  after: string[];
  /** Where its header says that it starts, counted from 0. */
  line?: number;
}

const GIT_HEADER = /^(diff --git |index \w+\.\.\w+|(new|deleted) file mode |\\ )/;

/** The hunks that are for the file `name`, if the block is a unified diff. */
export function hunksOf(
  block: string[],
  info: string,
  name: string,
): { hunks: Hunk[]; hasOtherFiles: boolean } | undefined {
  const isDiff = /^(diff|patch)\b/.test(info) || /^(diff --git |--- .*\n\+\+\+ |@@ -\d)/.test(block.join("\n"));
  if (!isDiff || /\.(diff|patch)$/.test(name)) return undefined;
  const files: { path?: string; hunks: { lines: string[]; line?: number }[] }[] = [{ hunks: [] }];
  for (let index = 0; index < block.length; index++) {
    const [line, { hunks }] = [block[index]!, files.at(-1)!];
    if (line.startsWith("--- ") && block[index + 1]?.startsWith("+++ ")) {
      files.push({ path: block[++index]!.replace(/^\+\+\+ (b\/)?|\t.*/g, ""), hunks: [] });
    } else if (line.startsWith("@@")) {
      const [, start, count] = /^@@ -(\d+)(,0 )?/.exec(line) ?? [];
      hunks.push({ lines: [], line: start === undefined ? undefined : Number(start) - (count ? 0 : 1) });
    } else if (!GIT_HEADER.test(line)) {
      if (hunks.length === 0) hunks.push({ lines: [] });
      hunks.at(-1)!.lines.push(/^[-+ ]/.test(line) ? line : ` ${line}`);
    }
  }
  const changed = files.filter(({ hunks }) => hunks.some(({ lines }) => lines.some((line) => line[0] !== " ")));
  const isOurs = (path = name): boolean => `/${name}`.endsWith(`/${path}`) || path.endsWith(`/${name}`);
  const ours = changed.length === 1 ? changed : changed.filter(({ path }) => isOurs(path));
  if (ours.length === 0) throw new Error(`The diff changes nothing in ${name}. Apply it to a file that it names.`);
  const side = (lines: string[], other: string): string[] =>
    lines.flatMap((it) => (it[0] === other ? [] : it.slice(1)));
  const hunks = ours.flatMap(({ hunks }) => hunks).filter(({ lines }) => lines.some((line) => line[0] !== " "));
  return {
    hunks: hunks.map((hunk) => ({ ...hunk, before: side(hunk.lines, "+"), after: side(hunk.lines, "-") })),
    hasOtherFiles: ours.length < changed.length,
  };
}

/** Undefined unless each hunk has one place: the only one where its old lines stand, or the one that it names. */
export function patched(file: string[], hunks: Hunk[]): string[] | undefined {
  let [lines, shift] = [file, 0];
  for (const hunk of hunks) {
    const { before } = hunk;
    const matchesAt = (start: number): boolean =>
      before.every((line, index) => lines[start + index]?.trimEnd() === line.trimEnd());
    const places = [...lines.keys()].filter(matchesAt);
    const isNamed = (place: number): boolean => hunk.line !== undefined && place === hunk.line + shift;
    const first = places.length === 1 && (before.length > 0 || isBlank(lines[0]!)) ? places[0] : places.find(isNamed);
    if (first === undefined) return undefined;
    // The lines that stay are the file's own, with whatever space they end in.
    let old = first;
    const after = hunk.lines.flatMap((line) =>
      line[0] === "+" ? line.slice(1) : line[0] === " " ? lines[old++]! : (old++, []),
    );
    lines = replaced(lines, { first, last: first + before.length - 1 }, after);
    shift += after.length - before.length;
  }
  return lines;
}

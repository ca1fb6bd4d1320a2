import { dirname } from "node:path";
import type { Cursor } from "../../../extension/completion/cursor.ts";
import { Random } from "../../seeded/random.ts";
import { codeLines, indentationOf, type Repository, type SourceFile } from "../repository.ts";
import { sample } from "../statistics.ts";
import { foreignNameTest } from "./foreign-names.ts";

const OPEN_TABS = 3;

/** A line to complete. */
export interface Trial {
  file: SourceFile;
  line: number;
  /** The first is at the end of the indentation. */
  cursors: { column: number; usesForeignName: boolean }[];
  /** Drawn for its foreign name, and so no part of the overall figures. */
  isExtra: boolean;
  /** Other files of its folder, which are open meanwhile, and the line that was last edited in the first. */
  tabs: SourceFile[];
  editedLine?: number;
}

export function chooseTrials({ files }: Repository, count: number, extra: number, seed: number): Trial[] {
  const usesForeignName = foreignNameTest(files);
  const places = files.flatMap((file) => codeLines(file).map((line) => ({ file, line })));
  const unbiased = sample(places, count, new Random(seed));
  const foreign = places.filter((place) => !unbiased.includes(place) && usesForeignName(place.file, place.line, 0));

  const random = new Random(seed + 1);
  return [...unbiased, ...sample(foreign, extra, new Random(seed + 2))].map(({ file, line }, index) => {
    const text = file.lines[line]!;
    const [start, ...within] = [...Array(text.length).keys()].slice(indentationOf(text).length);
    const columns = [start!, ...sample(within, 2, random).sort((a, b) => a - b)];
    const siblings = files.filter((other) => other !== file && dirname(other.path) === dirname(file.path));
    const tabs = sample(siblings, OPEN_TABS, random);
    return {
      file,
      line,
      cursors: columns.map((column) => ({ column, usesForeignName: usesForeignName(file, line, column) })),
      isExtra: index >= unbiased.length,
      tabs,
      editedLine: tabs[0] && sample(codeLines(tabs[0]), 1, random)[0],
    };
  });
}

/** The file with the rest of the line removed. */
export function cursorAt({ file: { root, path, lines }, line }: Trial, column: number): Cursor & { lines: string[] } {
  return { root, path, lines: lines.with(line, lines[line]!.slice(0, column)), line, column };
}

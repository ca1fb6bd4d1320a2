import { Random } from "../../seeded/random.ts";
import { codeLines, indentationOf, type Repository, type SourceFile } from "../repository.ts";
import { typeLines, type Keystroke } from "./typist.ts";

/** A jump of the cursor, and the typing that follows. */
export interface Visit {
  cursor: Keystroke["cursor"];
  keystrokes: Keystroke[];
}

/** Consecutive lines that are cut out of a file, to be typed again. */
interface Run {
  file: SourceFile;
  first: number;
  length: number;
}

/** The file of each run, by the order of first visits: a jump within a file, two switches, and a return. Then anew. */
const ROUND = [0, 0, 1, 2, 1];
const FILES_PER_ROUND = 3;
/** Keeps the holes of one file apart, so that a jump is one and each has real code around it. */
const LINES_BETWEEN_RUNS = 40;
const ATTEMPTS = 1000;

/** New files come from each repository in turn. Once all is typed, every file is as it is on disk. */
export function typingScript(repositories: Repository[], count: number, seed: number): Visit[] {
  const random = new Random(seed);
  const runs = chooseRuns(repositories, count, random);
  return runs.map(({ file, first, length }, index) => {
    const untyped = runs.slice(index).filter((run) => run.file === file);
    const lines = untyped
      .toSorted((a, b) => b.first - a.first)
      .reduce((lines, run) => lines.toSpliced(run.first, run.length, indentationOf(lines[run.first]!)), file.lines);
    const line = untyped.reduce((line, run) => line - (run.first < first ? run.length - 1 : 0), first);
    const cursor = { root: file.root, path: file.path, lines, line, column: lines[line]!.length };
    return { cursor, keystrokes: typeLines(cursor, file.lines.slice(first, first + length), random) };
  });
}

function chooseRuns(repositories: Repository[], count: number, random: Random): Run[] {
  const places = repositories.map(({ files }) => files.flatMap(possibleRuns));
  const runs: Run[] = [];
  const isApart = (a: Run, b: Run): boolean => a.file !== b.file || Math.abs(a.first - b.first) > LINES_BETWEEN_RUNS;
  const draw = (pool: Run[]): Run | undefined =>
    Array.from({ length: ATTEMPTS }, () => pool[random.below(pool.length)]).find(
      (run) => run && runs.every((other) => isApart(run, other)),
    );

  const files: SourceFile[] = [];
  while (runs.length < count) {
    const index = Math.floor(runs.length / ROUND.length) * FILES_PER_ROUND + ROUND[runs.length % ROUND.length]!;
    const pool = places[index % places.length]!;
    // A file with no room for another run gives way to a new one.
    const run = draw(pool.filter(({ file }) => file === files[index])) ?? draw(pool);
    if (!run) throw new Error(`${repositories[index % places.length]!.root} has too little code for ${count} runs`);
    files[index] = run.file;
    runs.push(run);
  }
  return runs;
}

function possibleRuns(file: SourceFile): Run[] {
  const lines = codeLines(file);
  return [2, 3].flatMap((length) =>
    lines
      .filter((first, index) => lines[index + length - 1] === first + length - 1)
      .map((first) => ({ file, first, length })),
  );
}

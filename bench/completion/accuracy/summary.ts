import type { Answer } from "../clients/client.ts";
import { interval, percent, table } from "../report.ts";
import { pairedRatio, share } from "../statistics.ts";

export interface CursorSample {
  repository: string;
  /** The path and number of the line. */
  place: string;
  typed: string;
  target: string;
  isExtra: boolean;
  usesForeignName: boolean;
  answer: Answer;
  isRight: boolean;
}

type Subset = (sample: CursorSample) => boolean;

const unbiased: Subset = ({ isExtra }) => !isExtra;
const foreign: Subset = ({ usesForeignName }) => usesForeignName;

/** Every arm has the same cursors in the same order. */
export function summarize(arms: Record<string, CursorSample[]>): string {
  const [cursors = []] = Object.values(arms);
  const baseline = arms["best-client"];
  const subsets: [string, Subset][] = [
    ["Exact match", unbiased],
    ["With a name from another file", foreign],
    ...[...new Set(cursors.map(({ repository }) => repository))].map((name): [string, Subset] => [
      name,
      (sample) => unbiased(sample) && sample.repository === name,
    ]),
  ];
  const right = (samples: CursorSample[]): string => percent(share(samples, ({ isRight }) => isRight));
  const lead = (samples: CursorSample[], subset: Subset): string => {
    if (!baseline || samples === baseline) return "";
    const theirs = rightByLine(baseline.filter(subset));
    return interval(pairedRatio(rightByLine(samples.filter(subset)).map((ours, line) => [ours, theirs[line]!])));
  };

  return table([
    ["", ...subsets.map(([name]) => name), "Shown", "Right when shown", "Lead", "Lead with a name from another file"],
    ["cursors", ...subsets.map(([, subset]) => `${cursors.filter(subset).length}`), "", "", "", ""],
    ...Object.entries(arms).map(([arm, samples]) => {
      const all = samples.filter(unbiased);
      const shown = all.filter(({ answer }) => answer.text !== "");
      const matches = subsets.map(([, subset]) => right(samples.filter(subset)));
      const leads = [lead(samples, unbiased), lead(samples, foreign)];
      return [arm, ...matches, percent(shown.length / all.length), right(shown), ...leads];
    }),
  ]);
}

function rightByLine(samples: CursorSample[]): number[] {
  const counts = new Map<string, number>();
  for (const { place, isRight } of samples) counts.set(place, (counts.get(place) ?? 0) + Number(isRight));
  return [...counts.values()];
}

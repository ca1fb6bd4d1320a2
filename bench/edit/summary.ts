import { fixed, interval, table, type Report } from "../completion/report.ts";
import { pairedRatio } from "../completion/statistics.ts";

export const GALERNE = "Galerne";

export interface Sample {
  /** Until the first token, and from there on. */
  promptMs: number;
  writingMs: number;
  text: string;
}

export interface Trial {
  commit: string;
  name: string;
  lines: number;
  /** By arm. */
  samples: Record<string, Sample>;
}

/** Rounding can tip a near tie and send two arms different ways, so a lead counts only the edits that they agree on. */
export function summarize(trials: Trial[]): Report {
  if (trials.length === 0) throw new Error("No commit of these repositories changes a function of 20 to 200 lines.");
  const rows = Object.keys(trials[0]!.samples).map((arm) => {
    const pairs = trials.map(({ samples }) => [samples[arm]!, samples[GALERNE]!] as const);
    const agreed = pairs.filter(([theirs, ours]) => theirs.text.trim() === ours.text.trim());
    const mean = (ms: (sample: Sample) => number): string =>
      fixed(pairs.reduce((sum, [sample]) => sum + ms(sample), 0) / pairs.length / 1000, 1, " s");
    const lead = (ms: (sample: Sample) => number): string =>
      interval(pairedRatio(agreed.map(([theirs, ours]) => [ms(theirs), ms(ours)])));
    const compared = [`${agreed.length} of ${pairs.length}`, lead((it) => it.promptMs + it.writingMs)];
    const leads = arm === GALERNE ? ["", "", ""] : [...compared, lead((it) => it.writingMs)];
    return [arm, mean((it) => it.promptMs), mean((it) => it.writingMs), ...leads];
  });
  const lines = trials.map((trial) => trial.lines);
  const sizes = `${trials.length} functions of ${Math.min(...lines)} to ${Math.max(...lines)} lines.`;
  const header = ["Arm", "Prompt", "Writing", "Same output", "Galerne's lead", "In writing alone"];
  return { markdown: `${table([header, ...rows])}\n\n${sizes}`, samples: { trials } };
}

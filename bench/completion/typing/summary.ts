import { fixed, percent, table } from "../report.ts";
import { percentile, share } from "../statistics.ts";
import type { KeystrokeSample } from "./accounting.ts";

type Samples = KeystrokeSample[];

const hits = (all: Samples): Samples => all.filter(({ isHit }) => isHit);
const misses = (all: Samples): Samples => all.filter(({ isHit }) => !isHit);
const suggested = (all: Samples): Samples => misses(all).filter(({ answer }) => answer.text !== "");

export function summarize(arms: Record<string, Samples>): string {
  const baselines = arms.galerne ? Object.keys(arms).filter((arm) => arm !== "galerne") : [];
  const row = (name: string, cell: (all: Samples) => string, ratio?: (theirs: Samples) => number): string[] => [
    name,
    ...Object.values(arms).map(cell),
    ...baselines.map((arm) => (ratio ? fixed(ratio(arms[arm]!), 2, "x") : "")),
  ];
  const latencyRows = (name: string, choose: (all: Samples) => Samples): string[][] => [
    row(name, (all) => `${choose(all).length}`),
    ...[50, 95].map((rank) => {
      const ms = (all: Samples): number => percentile(choose(all).map(latencyOf), rank);
      return row(
        `${name}, p${rank}`,
        (all) => fixed(ms(all), 1, " ms"),
        (theirs) => ms(theirs) / ms(arms.galerne!),
      );
    }),
  ];
  const shareRow = (name: string, of: (all: Samples) => number): string[] =>
    row(
      name,
      (all) => percent(of(all)),
      (theirs) => of(arms.galerne!) / of(theirs),
    );

  return table([
    ["", ...Object.keys(arms), ...baselines.map((arm) => `lead over ${arm}`)],
    ...latencyRows("Misses", misses),
    ...latencyRows("Misses that ended in a suggestion", suggested),
    ...latencyRows("Hits", hits),
    row("Misses that ended silent", (all) => percent(1 - suggested(all).length / misses(all).length)),
    row("Prompt tokens computed for a miss, median", (all) => fixed(percentile(misses(all).map(tokensOf), 50), 0)),
    shareRow("Answered before the next key", (all) => share(all, ({ isInTime }) => isInTime)),
    shareRow("First-line exact match, in time", (all) => shareRight(all.filter(({ line }) => line === "unfinished"))),
    shareRow("Shown suggestions that were right", (all) =>
      shareRight(all.filter(({ isShown, line }) => isShown && line !== "slipped")),
    ),
  ]);
}

function latencyOf({ latencyMs }: KeystrokeSample): number {
  return latencyMs;
}

function tokensOf({ answer }: KeystrokeSample): number {
  return answer.computedTokens;
}

function shareRight(samples: Samples): number {
  return share(samples, ({ isRight }) => isRight);
}

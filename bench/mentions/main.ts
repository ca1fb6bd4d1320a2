// Measures how often @repo quotes the code that real commits went on to change, or with --speed how long it takes.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { mean } from "../completion/statistics.ts";
import { tryCommits, type Trial } from "./relevance.ts";
import { timeMentions } from "./speed.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: "string", default: "50" }, speed: { type: "boolean" } },
});
const folders = positionals.map((folder) => resolve(folder));
if (folders.length === 0) throw new Error("Usage: npm run bench:mentions -- [--commits N | --speed] REPOSITORY...");

function report(title: string, trials: Trial[]): void {
  const rows = [...Map.groupBy(trials, ({ way, budget }) => `${budget} tokens, ${way}`)].map(([name, group]) => {
    const meanOf = (key: "files" | "places" | "tokens"): number => mean(group.map((it) => it[key]));
    const [files, places] = [Math.round(100 * meanOf("files")), Math.round(100 * meanOf("places"))];
    return [
      name,
      { commits: group.length, "files %": files, "places %": places, tokens: Math.round(meanOf("tokens")) },
    ] as const;
  });
  console.log(title);
  console.table(Object.fromEntries(rows));
}

if (values.speed) console.table(await timeMentions(folders));
else {
  const all: Trial[] = [];
  for (const folder of folders) {
    const trials = await tryCommits(folder, Number(values.commits));
    report(folder, trials);
    all.push(...trials);
  }
  if (folders.length > 1) report("All", all);
}

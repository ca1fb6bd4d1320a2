import { textOf, type Branch, type Seed } from "./branch.ts";

/** A branch that is needed less often than this is not worth its power. */
const LEAST_LIKELIHOOD = 0.04;

/**
 * What the user may need next, now that they have typed `typed` on `branch`, the likeliest first: the branches that
 * take the runner-up in place of one of its tokens, and the line after it.
 */
export function forecast(branch: Branch, typed: string): Seed[] {
  const { lead } = branch;
  const { line, hole, typed: start } = branch.seed;
  const seeds: (Seed & { likelihood: number })[] = [];
  const offer = (likelihood: number, seed: Pick<Seed, "typed" | "assumed">): void =>
    void seeds.push({ likelihood, line, ...seed, hole: { ...hole, typed: lead + seed.typed + textOf(seed.assumed) } });

  let [text, reach] = [start, 1];
  for (const token of branch.tokens) {
    const { runnerUp, probability = 1 } = token;
    const end = text + token.text;
    if (end.length > typed.length) {
      // Healing would only turn a runner-up that the token starts with back into the token.
      const differs = runnerUp && !token.text.startsWith(runnerUp.text) && !/[\r\n]/.test(runnerUp.text);
      if (differs && (text + runnerUp.text).startsWith(typed)) {
        offer(reach * runnerUp.probability, { typed: text, assumed: [runnerUp] });
      }
      const lineEnd = end.indexOf("\n", typed.length);
      if (lineEnd >= 0) {
        offer(reach, { typed: end.slice(0, lineEnd + 1), assumed: [] });
        break;
      }
      if (text.length >= typed.length) reach *= probability;
    }
    text = end;
  }
  return seeds.filter(({ likelihood }) => likelihood >= LEAST_LIKELIHOOD).sort((a, b) => b.likelihood - a.likelihood);
}

/**
 * Why a token is guessed.
 * - `rewritten`: the sequence holds it from the last job, and it spells healed bytes.
 * - `held`: the sequence holds it from the last job, further on.
 * - `owed`, `name`: the constraint fixes its bytes, so only the way to split them is open.
 * - `draft`, `prompt`: it followed the same bytes in one of the client's drafts, or in the prompt or the output.
 */
export type Source = "rewritten" | "held" | "owed" | "name" | "draft" | "prompt";

export interface Evidence {
  source: Source;
  /** The length of the match, for the sources that are looked up. */
  matched: number;
}

/** For matches of 0, 1, 2-3, 4-7 bytes and so on. The last rate holds for all longer ones. */
const FIRST_RATES: Record<Source, number[]> = {
  rewritten: [0.9],
  held: [0.7],
  owed: [0.5],
  name: [0.9],
  draft: [0.2, 0.2, 0.45, 0.55, 0.8, 0.85, 0.9, 0.97, 0.98, 0.99],
  prompt: [0, 0.15, 0.25, 0.4, 0.55, 0.75, 0.8, 0.9, 0.95, 0.98],
};
/** About how much a rate remembers. It takes some misses to tell 0.97 from 0.99, and a long draft turns on that. */
const MEMORY = { misses: 4, least: 32, most: 512 };

/** How often each kind of guess has lately been right, with this model and this user. */
export class Acceptance {
  private readonly rates = structuredClone(FIRST_RATES);

  chance(evidence: Evidence): number {
    return this.rates[evidence.source][classOf(evidence)]!;
  }

  record(evidence: Evidence, right: boolean): void {
    const rate = this.chance(evidence);
    const outcomes = Math.min(MEMORY.most, Math.max(MEMORY.least, MEMORY.misses / (1 - rate)));
    this.rates[evidence.source][classOf(evidence)] = rate + (Number(right) - rate) / outcomes;
  }
}

function classOf({ source, matched }: Evidence): number {
  return Math.min(32 - Math.clz32(matched), FIRST_RATES[source].length - 1);
}

/** `steps` consecutive steps of `tokens` tokens each, from `position` on. Each step asks for one next token. */
export interface Workload {
  name: string;
  position: number;
  tokens: number;
  steps: number;
  /** Too far in for Galerne to compute the way there. It only allocates the cache, whose contents cost no time. */
  isLong?: boolean;
}

export const WORKLOAD_GROUPS = ["prefill", "decode", "batch", "deep", "long"] as const;
export type WorkloadGroup = (typeof WORKLOAD_GROUPS)[number];

const DECODE_STEPS = 16;

/** What the engines run. The costly deep ones come last, so that a lack of time drops them first. */
export function planWorkloads(
  groups: readonly WorkloadGroup[],
  prompt: number,
  depth: number,
  long: number[],
): Workload[] {
  const prefillAt = (position: number): Workload => workload(`prefill ${prompt}`, position, prompt, 1);
  const decodeAt = (position: number): Workload => workload("decode", position, 1, DECODE_STEPS);
  const byGroup: Record<WorkloadGroup, Workload[]> = {
    prefill: [prefillAt(0)],
    decode: [decodeAt(prompt)],
    batch: [2, 4, 8, 16, 32].map((tokens) => workload(`batch ${tokens}`, prompt, tokens, 4)),
    deep: [decodeAt(depth), prefillAt(depth)],
    long: long.map((length) => ({ ...decodeAt(length - DECODE_STEPS), isLong: true })),
  };
  return WORKLOAD_GROUPS.filter((group) => groups.includes(group)).flatMap((group) => byGroup[group]);
}

export function endOf({ position, tokens, steps }: Workload): number {
  return position + tokens * steps;
}

export function contextFor(workloads: readonly Workload[]): number {
  return Math.max(...workloads.map(endOf));
}

function workload(kind: string, position: number, tokens: number, steps: number): Workload {
  return { name: `${kind} at ${position}`, position, tokens, steps };
}

import type { Device, Step } from "../../../engine/device.ts";
import { firstShare, type Deadline } from "../deadline.ts";
import { contextFor, endOf, type Workload } from "../workloads.ts";
import { median, repeat, timed, warmUp } from "./rounds.ts";
import { SeededText } from "./seeded-text.ts";

const ROUNDS = 5;

export interface Timing {
  /** The median of `samplesMs`. */
  ms: number;
  /** For each step of each round, the wall time from the call until the next token is on the host. */
  samplesMs: number[];
  /** The token that each step of the first round gave. */
  predicted: number[];
}

export interface TimedWorkload {
  workload: Workload;
  timing: Timing;
  /** As the device took it. The first is not typical of Mamba, which replays the end of the prompt in it. */
  lastStep: Step[];
}

/** Times any device, so that both engines are measured by the same code. `allocate` passes over a step unrun. */
export async function* timeWorkloads(
  device: Device,
  vocabulary: number,
  workloads: readonly Workload[],
  deadline: Deadline,
  allocate?: (step: Step) => Promise<void>,
): AsyncGenerator<TimedWorkload> {
  const text = new SeededText(vocabulary, contextFor(workloads), device.maxBatch);
  let cached = 0;
  for (const [index, workload] of workloads.entries()) {
    const { position, tokens } = workload;
    const approach = text.steps(device.resumePoint(0, Math.min(cached, position)), position);
    for (const step of approach) await (workload.isLong && allocate ? allocate(step) : device.run(step));

    const starts = Array.from({ length: workload.steps }, (_, step) => position + step * tokens);
    // Each round goes back to the start, which a recurrent state must be told to keep.
    const steps = starts.map((start) => text.steps(start, start + tokens, start === position ? "prompt" : undefined));
    const round = (): Promise<{ ms: number; result: number[] }[]> =>
      Array.fromAsync(steps, (chunks) => timed(() => runAll(device, chunks)));
    await warmUp(round);
    // Half of an equal share: warming up and filling the cache take time too.
    const rounds = await repeat(round, ROUNDS, firstShare(deadline, 2 * (workloads.length - index)));
    cached = endOf(workload);

    const samplesMs = rounds.flat().map(({ ms }) => ms);
    const timing = { ms: median(samplesMs), samplesMs, predicted: rounds[0]!.flatMap(({ result }) => result) };
    yield { workload, timing, lastStep: steps.at(-1)! };
  }
}

async function runAll(device: Device, steps: readonly Step[]): Promise<number[]> {
  return (await Array.fromAsync(steps, (step) => device.run(step))).flat().map(({ token }) => token);
}

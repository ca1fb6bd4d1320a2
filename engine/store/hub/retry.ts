import { setTimeout } from "node:timers/promises";

/** A failure that another try may not meet. */
export class TransientError extends Error {
  constructor(
    message: string,
    readonly retryAfterSeconds: number = 0,
  ) {
    super(message);
  }
}

/** A transfer that is under way outlasts a change of network. One that cannot start says so soon. */
const WAITS_SECONDS = { atStart: [0.25, 1, 2], underWay: [0.25, 1, 2, 4, 8, 15, 30] };
const LONGEST_WAIT_SECONDS = 60;

/** Repeats `attempt` after transient errors. The count of them starts again whenever `progress` sets a record. */
export async function retrying<T>(
  attempt: () => Promise<T>,
  signal: AbortSignal,
  progress: () => number = () => 0,
): Promise<T> {
  for (let failures = 0, furthest = progress(); ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof TransientError)) throw error;
      if (progress() > furthest) [failures, furthest] = [0, progress()];
      const wait = Math.max(
        WAITS_SECONDS[furthest > 0 ? "underWay" : "atStart"][failures] ?? Infinity,
        error.retryAfterSeconds,
      );
      if (wait > LONGEST_WAIT_SECONDS) throw error;
      await setTimeout(1000 * wait, undefined, { signal });
    }
  }
}

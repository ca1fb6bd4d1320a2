import pLimit from "p-limit";

export type Priority = "interactive" | "background";

/** Runs one step of a job on the device, when it is the job's turn. */
export type Turn = <T>(step: () => Promise<T>) => Promise<T>;

/** At most one job of each priority is under way, so this many sequences let every running job keep its cache. */
export const CONCURRENT_JOBS = 2;

/**
 * Shares one device between clients. An interactive job holds the device from start to end. A background job queues
 * again for each step, so a completion never waits for more than one of those.
 */
export class Scheduler {
  private readonly device = pLimit(1);
  private readonly background = pLimit(1);

  run<T>(priority: Priority, job: (turn: Turn) => Promise<T>): Promise<T> {
    return priority === "interactive"
      ? this.device(() => job((step) => step()))
      : this.background(() => job((step) => this.device(step)));
  }
}

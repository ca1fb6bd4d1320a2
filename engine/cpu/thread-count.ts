import { cpus } from "node:os";

const WINDOW_MS = 500;

/** Running totals in milliseconds: the clock, and the processor time that this process used or that nobody did. */
export interface Reading {
  clock: number;
  available: number;
}

/**
 * How many threads the cores are free for. llama.cpp's threads spin while they wait for each other, so one that has to
 * share its core with a compiler makes every step ten times slower than leaving that core alone would.
 */
export class ThreadCount {
  private count: number;
  private last: Reading;

  constructor(
    private readonly most: number,
    private readonly read: (clock: number) => Reading = readSystem,
  ) {
    this.count = most;
    this.last = read(performance.now());
  }

  at(clock: number): number {
    if (clock - this.last.clock < WINDOW_MS) return this.count;
    const reading = this.read(clock);
    const freeCores = (reading.available - this.last.available) / (clock - this.last.clock);
    this.last = reading;
    return (this.count = Math.min(this.most, Math.max(1, Math.round(freeCores))));
  }
}

function readSystem(clock: number): Reading {
  const { user, system } = process.cpuUsage();
  return { clock, available: cpus().reduce((sum, { times }) => sum + times.idle, (user + system) / 1000) };
}

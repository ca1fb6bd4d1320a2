import type { Device } from "../device.ts";

export interface Pace {
  targetMs: number;
  smallest: number;
}

/** Someone waits for the whole prompt, so throughput counts as well as a prompt cancel. */
export const AWAITED: Pace = { targetMs: 100, smallest: 64 };

/** The next keystroke waits for the step under way. */
export function paceAhead({ efficientBatch }: Device): Pace {
  return { targetMs: 20, smallest: efficientBatch };
}

/**
 * How many tokens to run in one step. A step cannot be interrupted, so it should be short enough for a cancel or a
 * keystroke to wait for, and otherwise as large as the device allows.
 */
export class ChunkSize {
  tokens: number;

  constructor(
    private readonly pace: Pace,
    private readonly largest: number,
  ) {
    this.tokens = Math.min(pace.smallest, largest);
  }

  record(tokens: number, milliseconds: number): void {
    if (tokens < this.tokens) return;
    const { targetMs, smallest } = this.pace;
    if (milliseconds < targetMs / 2) this.tokens = Math.min(this.tokens * 2, this.largest);
    else if (milliseconds > targetMs && this.tokens >= 2 * smallest) this.tokens >>= 1;
  }
}

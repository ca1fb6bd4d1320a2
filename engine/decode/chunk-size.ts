const SMALLEST = 64;
const TARGET_MS = 200;

/**
 * How many tokens to prefill in one step. A step cannot be interrupted, so it should be short enough for a cancel or a
 * keystroke to wait for, and otherwise as large as the device allows.
 */
export class ChunkSize {
  tokens: number;

  constructor(private readonly largest: number) {
    this.tokens = Math.min(SMALLEST, largest);
  }

  record(tokens: number, milliseconds: number): void {
    if (tokens < this.tokens) return;
    if (milliseconds < TARGET_MS / 2) this.tokens = Math.min(this.tokens * 2, this.largest);
    else if (milliseconds > TARGET_MS && this.tokens > SMALLEST) this.tokens /= 2;
  }
}

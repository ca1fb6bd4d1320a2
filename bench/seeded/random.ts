/** A seeded stream of numbers (xorshift32), so that a check or a benchmark sees the same input on every machine. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  /** Uniform in [0, 1). */
  next(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  /** Uniform within `spread` of `centre`. */
  floats(count: number, spread: number = 1, centre: number = 0): Float32Array {
    return Float32Array.from({ length: count }, () => centre + (2 * this.next() - 1) * spread);
  }
}

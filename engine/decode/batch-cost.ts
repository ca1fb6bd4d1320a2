/** The price of a position until it is measured: more than most GPUs', and less than a CPU's in a small batch. */
const FIRST_PRICE = 0.3;
/** Drafting must clearly pay, since both chances and prices are estimates. */
const MARGIN = 0.05;
const SAMPLES = 7;
/** Each size forgets a sample after this many single steps, or a price from a busy moment would bar it for good. */
const STEPS_TO_FORGET = 128;

/** What verifying a draft costs on this device. The unit is a step of one token, which is what a right guess saves. */
export class BatchCost {
  private readonly singleMs: number[] = [];
  private singleSteps = 0;
  /** Of each position after the first, in batches from 2, 4, 8 and so on, since kernels change with the size. */
  private readonly prices: (number[] | undefined)[] = [];

  /** For a step that predicted at each of its `positions`. */
  record(positions: number, milliseconds: number): void {
    if (positions === 1) {
      remember(this.singleMs, milliseconds);
      if (++this.singleSteps % STEPS_TO_FORGET === 0) for (const samples of this.prices) samples?.shift();
    } else if (this.singleMs.length > 0 && median(this.singleMs) > 0) {
      const price = (milliseconds / median(this.singleMs) - 1) / (positions - 1);
      remember((this.prices[classOf(positions)] ??= []), Math.max(0, price));
    }
  }

  /** How many guesses are worth verifying behind `pending` tokens, given each one's chance if those before are right. */
  draftLength(pending: number, chances: readonly number[]): number {
    const unavoidable = this.extra(pending);
    let best = { length: 0, gain: 0 };
    let [reached, saved] = [1, 0];
    chances.forEach((chance, i) => {
      const length = i + 1;
      reached *= chance;
      saved += reached;
      const gain = saved - Math.max(0, this.extra(pending + length) - unavoidable) - MARGIN * length;
      if (gain > best.gain) best = { length, gain };
    });
    return best.length;
  }

  /** What a batch costs beyond a single step. */
  private extra(positions: number): number {
    const size = classOf(positions);
    const measured = this.prices.findLastIndex((samples, i) => i <= size && samples?.length);
    const price = measured < 0 ? FIRST_PRICE : median(this.prices[measured]!);
    // Positions get cheaper as a batch grows, so a size that is not yet measured deserves a try.
    return (positions - 1) * (measured === size ? price : Math.min(price, FIRST_PRICE));
  }
}

function classOf(positions: number): number {
  return Math.floor(Math.log2(positions));
}

function remember(samples: number[], sample: number): void {
  if (samples.push(sample) > SAMPLES) samples.shift();
}

/** Unlike a mean, it ignores the odd step that the system interrupted. */
function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[(samples.length - 1) >> 1]!;
}

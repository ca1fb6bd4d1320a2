import { MAX_PREDICTIONS } from "../device.ts";

/** The price of a position until it is measured: about a CPU's, and more than most GPUs'. */
const FIRST_PRICE = 0.3;
/** Below 1, so that the surest drafts still run, and correct a price that was measured on a busy machine. */
const HIGHEST_PRICE = 0.8;
/** Drafting must clearly pay, since both chances and prices are estimates. */
const MARGIN = 0.05;
const SAMPLES = 7;

/** What verifying a draft costs on this device. The unit is a step of one token, which is what a right guess saves. */
export class BatchCost {
  private readonly singleMs: number[] = [];
  /** Of each position after the first, in batches of up to 2, 4, 8 and so on, since kernels change with the size. */
  private readonly prices = Array.from({ length: classOf(MAX_PREDICTIONS) + 1 }, () => [FIRST_PRICE, FIRST_PRICE]);

  /** For a step that predicted at each of its `positions`. */
  record(positions: number, milliseconds: number): void {
    const single = median(this.singleMs);
    if (positions === 1) remember(this.singleMs, milliseconds);
    else if (single) remember(this.prices[classOf(positions)]!, (milliseconds / single - 1) / (positions - 1));
  }

  /** How many tokens of a guess are worth verifying, given the chance of each if those before it are right. */
  draftLength(chances: readonly number[]): number {
    let best = { length: 0, gain: 0 };
    let [reached, saved] = [1, 0];
    chances.forEach((chance, i) => {
      saved += reached *= chance;
      const price = Math.min(Math.max(0, median(this.prices[classOf(i + 2)]!)!) + MARGIN, HIGHEST_PRICE);
      const gain = saved - price * (i + 1);
      if (gain > best.gain) best = { length: i + 1, gain };
    });
    return best.length;
  }
}

function classOf(positions: number): number {
  return Math.ceil(Math.log2(positions)) - 1;
}

function remember(samples: number[], sample: number): void {
  if (samples.push(sample) > SAMPLES) samples.shift();
}

/** Unlike a mean, it ignores the odd step that the system interrupted. */
function median(samples: readonly number[]): number | undefined {
  return samples.toSorted((a, b) => a - b)[(samples.length - 1) >> 1];
}

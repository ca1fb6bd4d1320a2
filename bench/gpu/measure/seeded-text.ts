import type { Mark, Step } from "../../../engine/device.ts";
import { Random } from "../../seeded/random.ts";

/** Random tokens, fixed by position, so that both engines see the same ones whatever they predict or repeat. */
export class SeededText {
  private readonly tokens: number[];

  constructor(
    vocabulary: number,
    length: number,
    private readonly maxBatch: number,
  ) {
    const random = new Random(vocabulary);
    this.tokens = Array.from({ length }, () => random.below(vocabulary));
  }

  /** Runs the tokens from `start` up to `end` and predicts the next, in as few steps as the device allows. */
  steps(start: number, end: number, mark?: Mark): Step[] {
    const steps: Step[] = [];
    for (let position = start; position < end; position += this.maxBatch) {
      const tokens = this.tokens.slice(position, Math.min(end, position + this.maxBatch));
      const predictions = position + tokens.length === end ? 1 : 0;
      steps.push({ sequence: 0, position, tokens, predictions, mark: position === start ? mark : undefined });
    }
    return steps;
  }
}

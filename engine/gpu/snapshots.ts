import { JOURNAL, type Transition } from "../../kernels/mamba/mixer.ts";
import type { Step } from "../device.ts";

/** A slot from which its sequence resumes anywhere between two positions: the state is at `start`, the rest journalled. */
export interface Snapshot {
  slot: number;
  start: number;
  end: number;
}

/** The latest state, and the one at the prompt's mark. A draft needs none, since it fits the journal. */
export const SLOTS_PER_SEQUENCE = 2;

/**
 * Decides which slot holds which recurrent state. Nothing is ever copied: a step that must leave its source as it is,
 * because a mark or a fork holds it, writes to a free slot instead.
 */
export class Snapshots {
  private readonly held: { latest?: Snapshot; marked?: Snapshot }[];

  constructor(sequences: number) {
    this.held = Array.from({ length: sequences }, () => ({}));
  }

  /** The snapshot that gets nearest to `position`, and ends no later. */
  find(sequence: number, position: number): Snapshot | undefined {
    const { latest, marked } = this.held[sequence]!;
    const [first, second] = [cut(latest, position), cut(marked, position)];
    return second && second.end > (first?.end ?? 0) ? second : first;
  }

  advance({ sequence, position, tokens, predictions, mark }: Step): Transition {
    const source = this.resume(sequence, position);
    const marked = mark === "prompt" ? source : cut(this.held[sequence]!.marked, position);
    this.held[sequence] = { marked };

    const replayed = position - (source?.start ?? 0);
    // The end of a prompt stays open to a backspace. Replaying that much at every step would slow decoding down.
    const open = predictions === 0 || mark === "prompt" ? replayed + tokens.length : tokens.length;
    const journalled = Math.min(open, JOURNAL);
    const { slot } = this.claim(sequence, position + tokens.length, journalled);
    return { source: source?.slot, destination: slot, replayed, settled: replayed + tokens.length - journalled };
  }

  fork(source: number, target: number, length: number): void {
    this.held[target] = { latest: this.resume(source, length), marked: cut(this.held[source]!.marked, length) };
  }

  release(sequence: number): void {
    this.held[sequence] = {};
  }

  /** The snapshot that ends at `position`. The start of a sequence needs none. */
  resume(sequence: number, position: number): Snapshot | undefined {
    const snapshot = this.find(sequence, position);
    if ((snapshot?.end ?? 0) !== position) throw new Error(`Sequence ${sequence} cannot resume at ${position}.`);
    return snapshot;
  }

  /** Gives a slot that nothing holds to a sequence that has no latest state. */
  claim(sequence: number, end: number, journalled: number): Snapshot {
    const taken = new Set(this.held.flatMap(({ latest, marked }) => [latest?.slot, marked?.slot]));
    let slot = 0;
    while (taken.has(slot)) slot++;
    return (this.held[sequence]!.latest = { slot, start: end - journalled, end });
  }
}

function cut(snapshot: Snapshot | undefined, position: number): Snapshot | undefined {
  if (!snapshot || position === 0 || position < snapshot.start) return undefined;
  return { ...snapshot, end: Math.min(snapshot.end, position) };
}

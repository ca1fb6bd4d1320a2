import { download } from "../../kernels/copy.ts";
import type { Gpu } from "../../kernels/gpu.ts";
import { JOURNAL, slotBytes, type Mixer, type SlotShape, type Transition } from "../../kernels/mamba/mixer.ts";
import type { Step } from "../device.ts";
import type { MambaConfig } from "../store/model-config.ts";
import type { ReadSaved, SequenceMemory } from "./sequence-memory.ts";
import { SLOTS_PER_SEQUENCE, Snapshots } from "./snapshots.ts";

export type RecurrentShape = Pick<MambaConfig, "architecture" | "layers"> & SlotShape;

/** The memory that one sequence takes, at any length. */
export function recurrentBytes(config: RecurrentShape): number {
  return SLOTS_PER_SEQUENCE * config.layers * slotBytes(config);
}

/** Mamba's states, all allocated while loading. */
export class RecurrentMemory implements SequenceMemory {
  readonly isRecurrent: boolean = true;
  /** Each holds all the slots of one layer. */
  readonly layers: GPUBuffer[];
  private readonly snapshots: Snapshots;
  private transition?: Transition;

  constructor(
    private readonly gpu: Gpu,
    private readonly config: MambaConfig,
    private readonly mixer: Mixer,
    sequences: number,
  ) {
    const bytes = sequences * SLOTS_PER_SEQUENCE * slotBytes(config);
    this.layers = Array.from({ length: config.layers }, () => gpu.storage("states", bytes));
    this.snapshots = new Snapshots(sequences);
  }

  get bytes(): number {
    return this.layers.reduce((sum, { size }) => sum + size, 0);
  }

  resumePoint(sequence: number, position: number): number {
    return this.snapshots.find(sequence, position)?.end ?? 0;
  }

  fits(): boolean {
    return true;
  }

  reserve(step: Step): Promise<void> {
    this.transition = this.snapshots.advance(step);
    return Promise.resolve();
  }

  prepare(): void {
    this.mixer.prepare(this.transition!);
  }

  fork(source: number, target: number, length: number): Promise<void> {
    this.snapshots.fork(source, target, length);
    return Promise.resolve();
  }

  release(sequence: number): void {
    this.snapshots.release(sequence);
  }

  /** The length of the journal, and then each layer's slot up to the end of that. */
  async *save(sequence: number, length: number): AsyncIterable<Uint8Array> {
    const snapshot = this.snapshots.resume(sequence, length);
    if (!snapshot) return;
    const journalled = length - snapshot.start;
    const [offset, bytes] = [snapshot.slot * slotBytes(this.config), slotBytes(this.config, journalled)];
    yield new Uint8Array(Uint32Array.of(journalled).buffer);
    for (const buffer of this.layers) {
      yield await download(this.gpu, bytes, (target) => [
        { from: { buffer, offset }, to: { buffer: target, offset: 0 }, bytes },
      ]);
    }
  }

  async restore(sequence: number, length: number, read: ReadSaved): Promise<void> {
    if (length === 0) return;
    const journalled = new Uint32Array((await read(4)).buffer)[0]!;
    if (journalled > Math.min(length, JOURNAL)) throw new Error("The saved state is damaged.");
    const offset = this.snapshots.claim(sequence, length, journalled).slot * slotBytes(this.config);
    try {
      for (const buffer of this.layers) {
        this.gpu.write(buffer, await read(slotBytes(this.config, journalled)), offset);
        await this.gpu.device.queue.onSubmittedWorkDone();
      }
    } catch (error) {
      this.release(sequence);
      throw error;
    }
  }
}

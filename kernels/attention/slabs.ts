import { download, submitCopies, type Copy } from "../copy.ts";
import type { Gpu } from "../gpu.ts";
import { bytesPerPosition, PAGE, pageBytes, type CacheShape } from "./cache-layout.ts";
import { sweepBytes } from "./sweep.ts";

/** The most positions in a slab, and so the most keys that one dispatch reads. */
export const SLAB_POSITIONS = 16_384;

const PLANES = ["keys", "values"] as const;

export type SlabBuffers = Record<"keys" | "values" | "sweep", GPUBuffer>;

interface Slab<Kernels> {
  sweep: GPUBuffer;
  layers: (SlabBuffers & { kernels: Kernels })[];
}

/**
 * The memory behind the pages. A slab has two buffers for each layer. The last slab grows by moving to larger buffers,
 * so that a short context takes one dispatch, and once it is full another begins, so that no binding passes the limit.
 */
export class Slabs<Kernels> {
  readonly slabPages: number;
  /** Of one page, in all the layers. */
  readonly pageBytes: number;
  readonly slabs: Slab<Kernels>[] = [];
  pages: number = 0;
  private readonly planeBytes: Record<"keys" | "values", number>;
  /** WebGPU copies only between different buffers. */
  private readonly spare: GPUBuffer;

  constructor(
    private readonly gpu: Gpu,
    private readonly shape: CacheShape,
    private readonly bind: (buffers: SlabBuffers) => Promise<Kernels>,
  ) {
    this.planeBytes = pageBytes(shape);
    this.pageBytes = PAGE * bytesPerPosition(shape);
    this.slabPages = Math.min(SLAB_POSITIONS / PAGE, Math.floor(gpu.maxBindingBytes / this.planeBytes.values));
    this.spare = gpu.storage("page in transit", this.pageBytes);
  }

  /** Calls must not overlap each other, though steps may run meanwhile. */
  async growTo(pages: number): Promise<void> {
    while (this.pages < pages) {
      const index = Math.floor(this.pages / this.slabPages);
      const size = Math.min(this.slabPages, pages - index * this.slabPages);
      this.slabs[index] ??= { sweep: this.gpu.storage("sweep", sweepBytes(this.slabPages)), layers: [] };
      for (let layer = 0; layer < this.shape.layers; layer++) await this.resize(this.slabs[index], layer, size);
      this.pages = index * this.slabPages + size;
    }
  }

  copy(source: number, target: number): void {
    submitCopies(this.gpu, this.gather([source], this.spare));
    const back = this.gather([target], this.spare).map(({ from, to, bytes }) => ({ from: to, to: from, bytes }));
    submitCopies(this.gpu, back);
  }

  /** The pages one after another, each with all its layers. */
  read(pages: readonly number[]): Promise<Uint8Array> {
    return download(this.gpu, pages.length * this.pageBytes, (target) => this.gather(pages, target));
  }

  /** The inverse of `read`. */
  write(pages: readonly number[], data: Uint8Array): Promise<void> {
    for (const { from, to, bytes } of this.gather(pages, this.spare)) {
      this.gpu.write(from.buffer, data.subarray(to.offset, to.offset + bytes), from.offset);
    }
    return this.gpu.device.queue.onSubmittedWorkDone();
  }

  /** The copies that lay `pages` out in `target`. */
  private gather(pages: readonly number[], target: GPUBuffer): Copy[] {
    const copies: Copy[] = [];
    let offset = 0;
    for (const page of pages) {
      for (const layer of this.slabs[Math.floor(page / this.slabPages)]!.layers) {
        for (const plane of PLANES) {
          const bytes = this.planeBytes[plane];
          const from = { buffer: layer[plane], offset: (page % this.slabPages) * bytes };
          copies.push({ from, to: { buffer: target, offset }, bytes });
          offset += bytes;
        }
      }
    }
    return copies;
  }

  /** One layer at a time, so that only one layer's memory is ever held twice. */
  private async resize({ sweep, layers }: Slab<Kernels>, layer: number, pages: number): Promise<void> {
    const { gpu, planeBytes } = this;
    gpu.device.pushErrorScope("out-of-memory");
    const keys = gpu.storage("keys", pages * planeBytes.keys);
    const values = gpu.storage("values", pages * planeBytes.values);
    if (await gpu.device.popErrorScope()) {
      for (const buffer of [keys, values]) buffer.destroy();
      throw new Error("The GPU has too little free memory for this much text. Shorten it, or choose a smaller model.");
    }
    const fresh = { keys, values, sweep, kernels: await this.bind({ keys, values, sweep }) };

    const old = layers[layer];
    layers[layer] = fresh;
    if (!old) return;
    const copies = PLANES.map((plane) => ({
      from: { buffer: old[plane], offset: 0 },
      to: { buffer: fresh[plane], offset: 0 },
      // After a failed attempt, the old buffer may be the larger.
      bytes: Math.min(old[plane].size, fresh[plane].size),
    }));
    submitCopies(gpu, copies);
    for (const plane of PLANES) old[plane].destroy();
    await gpu.device.queue.onSubmittedWorkDone();
  }
}

import type { Gpu } from "./gpu.ts";

/** Copies a buffer to the host, through staging memory that is made once. */
export class Readback {
  private readonly staging: GPUBuffer;

  constructor(
    private readonly gpu: Gpu,
    private readonly source: GPUBuffer,
  ) {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    this.staging = gpu.device.createBuffer({ label: `${source.label} readback`, size: source.size, usage });
  }

  /** The first `bytes` of the source, once all queued work is done. */
  async read(bytes: number = this.source.size): Promise<ArrayBuffer> {
    const encoder = this.gpu.device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.source, 0, this.staging, 0, bytes);
    this.gpu.device.queue.submit([encoder.finish()]);
    await this.staging.mapAsync(GPUMapMode.READ, 0, bytes);
    const copy = this.staging.getMappedRange(0, bytes).slice(0);
    this.staging.unmap();
    return copy;
  }
}

import type { Gpu } from "./gpu.ts";

interface Place {
  buffer: GPUBuffer;
  offset: number;
}

export interface Copy {
  from: Place;
  to: Place;
  bytes: number;
}

export function submitCopies(gpu: Gpu, copies: readonly Copy[]): void {
  const encoder = gpu.device.createCommandEncoder();
  for (const { from, to, bytes } of copies) {
    encoder.copyBufferToBuffer(from.buffer, from.offset, to.buffer, to.offset, bytes);
  }
  gpu.device.queue.submit([encoder.finish()]);
}

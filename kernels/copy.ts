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

/** Brings to the host the `bytes` that some copies lay out in a target. */
export async function download(gpu: Gpu, bytes: number, copiesTo: (target: GPUBuffer) => Copy[]): Promise<Uint8Array> {
  const staging = gpu.device.createBuffer({ size: bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  try {
    submitCopies(gpu, copiesTo(staging));
    await staging.mapAsync(GPUMapMode.READ);
    return new Uint8Array(staging.getMappedRange().slice(0));
  } finally {
    staging.destroy();
  }
}

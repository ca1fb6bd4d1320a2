import type { Gpu, Kernel } from "./gpu.ts";

export interface Dispatch {
  kernel: Kernel;
  grid: readonly [x: number, y?: number, z?: number];
  /** Multiply-adds, by which submits are kept short. */
  work: number;
  /** Bytes of weights or KV cache that it must read, by which benchmarks judge it. */
  bytes: number;
}

/** A prepared operation. Calling it gives the dispatches for the current state of its batch. */
export type Op = () => Dispatch[];

/** About 0.1 s on an integrated GPU. Windows and amdgpu reset a GPU that one submit holds for 2 s. */
export const WORK_PER_SUBMIT = 25e9;

/** Queues `dispatches` in order, in submits short enough for GPU watchdogs. */
export function submit(gpu: Gpu, dispatches: readonly Dispatch[]): void {
  for (const group of groupByWork(dispatches)) {
    const encoder = gpu.device.createCommandEncoder();
    encodePass(encoder, group);
    gpu.device.queue.submit([encoder.finish()]);
  }
}

export function encodePass(
  encoder: GPUCommandEncoder,
  dispatches: readonly Dispatch[],
  descriptor: GPUComputePassDescriptor = {},
): void {
  const pass = encoder.beginComputePass(descriptor);
  for (const { kernel, grid } of dispatches) {
    pass.setPipeline(kernel.pipeline);
    pass.setBindGroup(0, kernel.bindGroup);
    pass.dispatchWorkgroups(grid[0], grid[1] ?? 1, grid[2] ?? 1);
  }
  pass.end();
}

function groupByWork(dispatches: readonly Dispatch[]): Dispatch[][] {
  const groups: Dispatch[][] = [];
  let work = Infinity;
  for (const dispatch of dispatches) {
    if (work + dispatch.work > WORK_PER_SUBMIT) {
      groups.push([]);
      work = 0;
    }
    groups.at(-1)!.push(dispatch);
    work += dispatch.work;
  }
  return groups;
}

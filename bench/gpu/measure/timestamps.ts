import { encodePass, WORK_PER_SUBMIT, type Dispatch } from "../../../kernels/dispatch.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { Readback } from "../../../kernels/readback.ts";

/** Runs `dispatches` and gives the GPU's own time for each, in ms. WebGPU times only passes, so each gets its own. */
export async function timeDispatches(gpu: Gpu, dispatches: readonly Dispatch[]): Promise<number[]> {
  const { device } = gpu;
  const count = 2 * dispatches.length;
  const querySet = device.createQuerySet({ type: "timestamp", count });
  const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
  const resolved = device.createBuffer({ label: "timestamps", size: 8 * count, usage });

  let encoder = device.createCommandEncoder();
  let work = 0;
  for (const [index, dispatch] of dispatches.entries()) {
    if (work + dispatch.work > WORK_PER_SUBMIT) {
      device.queue.submit([encoder.finish()]);
      [encoder, work] = [device.createCommandEncoder(), 0];
    }
    const timestampWrites = { querySet, beginningOfPassWriteIndex: 2 * index, endOfPassWriteIndex: 2 * index + 1 };
    encodePass(encoder, [dispatch], { timestampWrites });
    work += dispatch.work;
  }
  encoder.resolveQuerySet(querySet, 0, count, resolved, 0);
  device.queue.submit([encoder.finish()]);

  const nanoseconds = new BigUint64Array(await new Readback(gpu, resolved).read());
  querySet.destroy();
  resolved.destroy();
  return dispatches.map((_, index) => Number(nanoseconds[2 * index + 1]! - nanoseconds[2 * index]!) / 1e6);
}

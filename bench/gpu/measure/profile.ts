import type { Step } from "../../../engine/device.ts";
import type { GpuDevice } from "../../../engine/gpu/gpu-device.ts";
import { submit, type Dispatch } from "../../../kernels/dispatch.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { median, repeat, timed } from "./rounds.ts";
import { timeDispatches } from "./timestamps.ts";

const ROUNDS = 9;
const LIMIT_MS = 1000;

/** All of one step's dispatches of one kernel, summed. */
export interface KernelTime {
  name: string;
  dispatches: number;
  ms: number;
  bytes: number;
  multiplyAdds: number;
}

export interface Profile {
  /** Writing the inputs, encoding and submitting, without the wait for the GPU. */
  hostMs: number;
  /** Slowest first. Empty if the adapter has no timestamps. */
  kernels: KernelTime[];
}

/** Where the time of one step goes. `chunks` holds several if the step is longer than the device's batch. */
export async function profile(gpu: Gpu, device: GpuDevice, chunks: readonly Step[]): Promise<Profile> {
  const hostRounds = await repeat(() => hostTime(gpu, device, chunks), ROUNDS, Date.now() + LIMIT_MS);
  const kernels = gpu.device.features.has("timestamp-query") ? await kernelTimes(gpu, device, chunks) : [];
  if (device.failure) throw device.failure;
  return { hostMs: median(hostRounds), kernels };
}

async function hostTime(gpu: Gpu, device: GpuDevice, chunks: readonly Step[]): Promise<number> {
  let total = 0;
  for (const chunk of chunks) {
    await device.memory.reserve(chunk);
    total += (await timed(() => submit(gpu, device.prepare(chunk)))).ms;
    await gpu.device.queue.onSubmittedWorkDone();
  }
  return total;
}

async function kernelTimes(gpu: Gpu, device: GpuDevice, chunks: readonly Step[]): Promise<KernelTime[]> {
  const timeChunk = async (chunk: Step): Promise<(Dispatch & { ms: number })[]> => {
    await device.memory.reserve(chunk);
    const dispatches = device.prepare(chunk);
    const times = await timeDispatches(gpu, dispatches);
    return dispatches.map((dispatch, index) => ({ ...dispatch, ms: times[index]! }));
  };
  const round = async (): Promise<(Dispatch & { ms: number })[]> => (await Array.fromAsync(chunks, timeChunk)).flat();
  const rounds = await repeat(round, ROUNDS, Date.now() + LIMIT_MS);

  const kernels = new Map<string, KernelTime>();
  for (const [index, { kernel, bytes, work }] of rounds[0]!.entries()) {
    const sum = kernels.get(kernel.name) ?? { name: kernel.name, dispatches: 0, ms: 0, bytes: 0, multiplyAdds: 0 };
    sum.dispatches++;
    sum.ms += median(rounds.map((dispatches) => dispatches[index]!.ms));
    sum.bytes += bytes;
    sum.multiplyAdds += work;
    kernels.set(kernel.name, sum);
  }
  return [...kernels.values()].sort((a, b) => b.ms - a.ms);
}

import { randomFillSync } from "node:crypto";
import { submit, type Dispatch } from "../../../kernels/dispatch.ts";
import type { Gpu } from "../../../kernels/gpu.ts";
import { Readback } from "../../../kernels/readback.ts";
import type { Deadline } from "../deadline.ts";
import { median, repeat, timed, warmUp } from "./rounds.ts";
import stream from "./stream.wgsl";

const [LANES, LOADS] = [256, 64];
const PATTERN_BYTES = 16 * 2 ** 20;
const ROUNDS = 9;

/**
 * The bytes per second at which a kernel that only reads gets through about `bytes` of memory, which should be many
 * times the GPU's caches. One sample reads them `passes` times, so that the cost of submitting is lost in it.
 */
export async function measureBandwidth(gpu: Gpu, bytes: number, passes: number, deadline: Deadline): Promise<number> {
  const copies = Math.floor(Math.min(bytes, gpu.maxBindingBytes) / PATTERN_BYTES);
  const bufferBytes = copies * PATTERN_BYTES;
  const groups = bufferBytes / (16 * LANES * LOADS);
  const sums = gpu.storage("sums", groups * LANES * 4);
  // Some GPUs compress memory that holds zeros.
  const pattern = randomFillSync(new Uint32Array(PATTERN_BYTES / 4));

  const pass: Dispatch[] = [];
  while (pass.length * bufferBytes < bytes) {
    const data = gpu.storage("streamed", bufferBytes);
    for (let copy = 0; copy < copies; copy++) gpu.write(data, pattern, copy * PATTERN_BYTES);
    const kernel = await gpu.kernel("stream", { sources: [stream], constants: { LANES, LOADS } }, { data, sums });
    pass.push({ kernel, grid: [groups], work: 0, bytes: bufferBytes });
  }

  const dispatches = Array<Dispatch[]>(passes).fill(pass).flat();
  const round = (): Promise<undefined> => {
    submit(gpu, dispatches);
    return gpu.device.queue.onSubmittedWorkDone();
  };
  await warmUp(round);
  const samples = await repeat(() => timed(round), ROUNDS, deadline);

  const total = wrappedSum(new Uint32Array(await new Readback(gpu, sums).read()));
  if (total !== Math.imul(copies, wrappedSum(pattern))) throw new Error("the streaming kernel gave a wrong checksum");
  return (1000 * dispatches.length * bufferBytes) / median(samples.map(({ ms }) => ms));
}

function wrappedSum(words: Uint32Array): number {
  return words.reduce((sum, word) => (sum + word) | 0, 0);
}

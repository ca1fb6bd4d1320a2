import type { Step } from "../../../engine/device.ts";
import { adapterName, openGpu, requestAdapter } from "../../../engine/gpu/adapter.ts";
import { GpuDevice } from "../../../engine/gpu/gpu-device.ts";
import { ModelFile } from "../../../engine/store/model-file.ts";
import { profile } from "../measure/profile.ts";
import { timed } from "../measure/rounds.ts";
import { timeWorkloads } from "../measure/timing.ts";
import { ShortfallError } from "../shortfall.ts";
import { contextFor } from "../workloads.ts";
import type { SideEvent, SideInput } from "./side.ts";

export async function* galerne(input: SideInput): AsyncGenerator<SideEvent> {
  try {
    yield* measure(input);
  } catch (error) {
    // While loading, or as the cache grows.
    if (!(error as Error).message.includes("too little free memory")) throw error;
    throw new ShortfallError({ cause: "memory", message: "the GPU has too little free memory" });
  }
}

async function* measure({ path, workloads, deadline }: SideInput): AsyncGenerator<SideEvent> {
  const [gpu, file] = [await openGpu(), await ModelFile.open(path)];
  const options = { context: contextFor(workloads), sequences: 1 };
  const { result: device, ms } = await timed(() => GpuDevice.load(gpu, file, options));
  yield { kind: "loaded", device: adapterName(await requestAdapter()), loadMs: ms };

  const allocate = (step: Step): Promise<void> => device.memory.reserve(step);
  const timings = timeWorkloads(device, file.config.vocabulary, workloads, deadline, allocate);
  for await (const { workload, timing, lastStep } of timings) {
    yield { kind: "timed", workload, timing };
    yield { kind: "profiled", workload, profile: await profile(gpu, device, lastStep) };
  }
}

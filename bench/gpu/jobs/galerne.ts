import { adapterName, openGpu, requestAdapter } from "../../../engine/gpu/adapter.ts";
import { GpuDevice } from "../../../engine/gpu/gpu-device.ts";
import { ModelFile } from "../../../engine/store/model-file.ts";
import { profile } from "../measure/profile.ts";
import { timed } from "../measure/rounds.ts";
import { timeWorkloads } from "../measure/timing.ts";
import { ShortfallError } from "../shortfall.ts";
import { contextFor } from "../workloads.ts";
import type { SideEvent, SideInput } from "./side.ts";

export async function* galerne({ path, workloads, deadline }: SideInput): AsyncGenerator<SideEvent> {
  const [gpu, file] = [await openGpu(), await ModelFile.open(path)];
  const options = { context: contextFor(workloads), sequences: 1 };
  const { result: device, ms } = await timed(() => GpuDevice.load(gpu, file, options)).catch((error: Error) => {
    if (!error.message.includes("too little free memory")) throw error;
    throw new ShortfallError({ cause: "memory", message: "the GPU has too little free memory" });
  });
  yield { kind: "loaded", device: adapterName(await requestAdapter()), loadMs: ms };

  for await (const { workload, timing, firstStep } of timeWorkloads(
    device,
    file.config.vocabulary,
    workloads,
    deadline,
  )) {
    yield { kind: "timed", workload, timing };
    yield { kind: "profiled", workload, profile: await profile(gpu, device, firstStep) };
  }
}

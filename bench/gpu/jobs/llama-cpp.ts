import { InsufficientMemoryError, type Llama } from "node-llama-cpp";
import prettyBytes from "pretty-bytes";
import { CpuDevice, loadLlamaCpp } from "../../../engine/cpu/cpu-device.ts";
import { SHORT_CONTEXT } from "../../../engine/device.ts";
import { timed } from "../measure/rounds.ts";
import { timeWorkloads } from "../measure/timing.ts";
import { sequenceBytes, streamedBytes } from "../model-bytes.ts";
import { SHAPES } from "../shapes.ts";
import { ShortfallError } from "../shortfall.ts";
import { contextFor } from "../workloads.ts";
import type { SideEvent, SideInput } from "./side.ts";

export async function* llamaCpp({ shape, path, workloads, deadline }: SideInput): AsyncGenerator<SideEvent> {
  const model = SHAPES[shape];
  const llama = await loadLlamaCpp("vulkan");
  const name = await onlyVulkanDevice(llama);
  const options = { context: contextFor(workloads), sequences: 1 };
  const { result: device, ms } = await timed(() => CpuDevice.load(path, options, undefined, llama)).catch((error) => {
    throw error instanceof InsufficientMemoryError
      ? new ShortfallError({ cause: "memory", message: error.message })
      : error;
  });

  // Whatever llama.cpp cannot place on the device, it runs on the CPU without complaint.
  const { gpuVram } = await llama.getLlamaMemoryUsage();
  // Its cache starts short.
  const needed = streamedBytes(model, Infinity) + sequenceBytes(model.config, Math.min(options.context, SHORT_CONTEXT));
  const partlyOnCpu =
    gpuVram < needed
      ? `it put ${prettyBytes(gpuVram)} on the device; weights and cache take ${prettyBytes(needed)}`
      : undefined;
  const place = `${name}${partlyOnCpu ? " and PARTLY ON THE CPU" : ""}`;
  yield { kind: "loaded", device: `${place}, Vulkan build ${llama.llamaCppRelease.release}`, loadMs: ms, partlyOnCpu };

  for await (const { workload, timing } of timeWorkloads(device, model.config.vocabulary, workloads, deadline)) {
    yield { kind: "timed", workload, timing };
  }
}

/** With no device llama.cpp would use the CPU, and with several it would spread the model over them. */
async function onlyVulkanDevice(llama: Llama): Promise<string> {
  const names = await llama.getGpuDeviceNames();
  if (names.length === 1) return names[0]!;
  const seen = names.length === 0 ? "no Vulkan device" : names.join(" and ");
  throw new Error(`it sees ${seen}. Set GGML_VK_VISIBLE_DEVICES to the index of the adapter that Galerne uses`);
}

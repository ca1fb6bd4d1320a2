import { stat } from "node:fs/promises";
import { Decoder } from "../decode/decoder.ts";
import { SavedCaches } from "../decode/saved/saved-caches.ts";
import type { Scheduler } from "../decode/scheduler.ts";
import type { Device } from "../device.ts";
import { explain } from "../explain.ts";
import { openGpu } from "../gpu/adapter.ts";
import { cacheBytes } from "../gpu/cache-size.ts";
import { GpuDevice } from "../gpu/gpu-device.ts";
import { isCodestral } from "../store/model-config.ts";
import { ModelFile } from "../store/model-file.ts";
import { infillFormat, type InfillFormat } from "../text/infill.ts";
import { Tokenizer } from "../text/tokenizer.ts";
import type { Hardware } from "./hardware.ts";
import { planMemory, type PlanRequest } from "./memory-plan.ts";
import type { DeviceKind, MemoryPlan } from "./protocol.ts";

export interface LoadRequest extends PlanRequest {
  name: string;
  path: string;
  hardware: Hardware;
  /** Where conversations' caches are saved, if anywhere. */
  cacheFolder?: string;
  scratchFolder?: string;
}

export interface LoadedModel {
  kind: DeviceKind;
  plan: MemoryPlan;
  device: Device;
  tokenizer: Tokenizer;
  format: InfillFormat;
  decoder: Decoder;
  /** Saves its conversations, and frees its memory. */
  dispose(): Promise<void>;
}

export interface PreparedLoad {
  plan: MemoryPlan;
  load: (onProgress: (fraction: number) => void) => Promise<LoadedModel>;
}

/** Refuses a bad file or one that cannot fit. It reads only the header, so the plan can be shown before loading. */
export async function prepareLoad(request: LoadRequest, scheduler?: Scheduler): Promise<PreparedLoad> {
  const file = await ModelFile.open(request.path, request.name);
  const kind = request.hardware.device;
  const refuse = (error: unknown): never => {
    throw explain(`Cannot load ${request.name}`, error);
  };
  if (kind === "cpu" && file.llamaCppObstacle) refuse(new Error(file.llamaCppObstacle));
  const plan = await Promise.try(() => planMemory(file, request)).catch(refuse);

  async function load(onProgress: (fraction: number) => void): Promise<LoadedModel> {
    console.log(`Loading ${request.name} on the ${kind}: ${plan.summary}`);
    const saved = await savedCaches(file, request, plan);
    const options = { ...plan, scratchFolder: request.scratchFolder };
    // Imported late, since loading llama.cpp's bindings takes a third of a second.
    const device = await (kind === "gpu"
      ? GpuDevice.load(await openGpu(), file, options, onProgress)
      : (await import("../cpu/cpu-device.ts")).CpuDevice.load(file.path, options, onProgress));
    const tokenizer = new Tokenizer(file.vocabulary);
    const format = infillFormat(tokenizer, isCodestral(file.config));
    const decoder = new Decoder(device, tokenizer, { scheduler, saved });
    const dispose = (): Promise<void> => decoder.flush().finally(() => device.dispose());
    return { kind, plan, device, tokenizer, format, decoder, dispose };
  }
  return { plan, load: (onProgress) => load(onProgress).catch(refuse) };
}

async function savedCaches(
  { path, bytes, config }: ModelFile,
  { cacheFolder: folder, hardware }: LoadRequest,
  { cacheType }: MemoryPlan,
): Promise<SavedCaches | undefined> {
  if (folder === undefined) return undefined;
  const identity = [path, bytes, (await stat(path)).mtimeMs, config, hardware.device, cacheType];
  return new SavedCaches({ folder, identity, bytesFor: (tokens) => cacheBytes(config, cacheType, tokens) });
}

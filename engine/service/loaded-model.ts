import prettyBytes from "pretty-bytes";
import { Decoder } from "../decode/decoder.ts";
import { CONCURRENT_JOBS, type Scheduler } from "../decode/scheduler.ts";
import type { Device, DeviceOptions } from "../device.ts";
import { explain } from "../explain.ts";
import { openGpu } from "../gpu/adapter.ts";
import { addressableSequences, GpuDevice } from "../gpu/gpu-device.ts";
import { isCodestral, type TransformerConfig } from "../store/model-config.ts";
import { ModelFile } from "../store/model-file.ts";
import { infillFormat, type InfillFormat } from "../text/infill.ts";
import { Tokenizer } from "../text/tokenizer.ts";
import type { Hardware } from "./hardware.ts";
import type { DeviceKind } from "./protocol.ts";

export const DEFAULT_CONTEXT = 4096;
/** The file being edited, the one before, a prompt prefilled ahead of need, and a chat. */
const MAX_SEQUENCES = 4;
/** Sequences beyond the necessary ones only save time, so they are had only within this share of the memory. */
const COMFORTABLE_SHARE = 0.75;

export interface LoadRequest {
  name: string;
  path: string;
  hardware: Hardware;
  context?: number;
}

export interface LoadedModel {
  kind: DeviceKind;
  device: Device;
  tokenizer: Tokenizer;
  format: InfillFormat;
  decoder: Decoder;
}

export interface PreparedLoad {
  /** The most memory that the model will take. */
  bytes: number;
  load: (onProgress: (fraction: number) => void) => Promise<LoadedModel>;
}

/** Refuses a bad file or one that cannot fit. */
export async function prepareLoad(request: LoadRequest, scheduler: Scheduler): Promise<PreparedLoad> {
  const file = await ModelFile.open(request.path, request.name);
  const refuse = (error: unknown): never => {
    throw explain(`Cannot load ${request.name}`, error);
  };
  const options = await Promise.try(() => plan(file, request)).catch(refuse);
  return {
    bytes: file.bytes + options.sequences * options.context * cacheBytes(file),
    load: (onProgress) => load(file, request.hardware.device, options, scheduler, onProgress).catch(refuse),
  };
}

/** What several models may take together. */
export function usableBytes({ memoryBytes }: Hardware): number {
  return COMFORTABLE_SHARE * memoryBytes;
}

async function load(
  file: ModelFile,
  kind: DeviceKind,
  options: DeviceOptions,
  scheduler: Scheduler,
  onProgress: (fraction: number) => void,
): Promise<LoadedModel> {
  // Imported late, since loading llama.cpp's bindings takes a third of a second.
  const device = await (kind === "gpu"
    ? loadOnGpu(file, options, onProgress)
    : (await import("../cpu/cpu-device.ts")).CpuDevice.load(file.path, options, onProgress));
  const tokenizer = new Tokenizer(file.vocabulary);
  const format = infillFormat(tokenizer, isCodestral(file.config));
  return { kind, device, tokenizer, format, decoder: new Decoder(device, tokenizer, undefined, scheduler) };
}

/** With a long context, the GPU may be able to address fewer sequences than its memory would hold. */
async function loadOnGpu(
  file: ModelFile,
  { context, sequences }: DeviceOptions,
  onProgress: (fraction: number) => void,
): Promise<Device> {
  const gpu = await openGpu();
  const addressable = addressableSequences(gpu, file, context);
  const options = { context, sequences: Math.max(CONCURRENT_JOBS, Math.min(sequences, addressable)) };
  return GpuDevice.load(gpu, file, options, onProgress);
}

/** Refuses what cannot fit, before the system starts to swap or ends some other process. */
export function plan(file: ModelFile, { hardware, context: wanted }: LoadRequest): DeviceOptions {
  const [{ bytes }, { trainedContext }] = [file, file.config];
  const context = wanted ?? Math.min(DEFAULT_CONTEXT, trainedContext);
  if (context > trainedContext) {
    throw new Error(`it was trained on ${trainedContext} tokens of context, not ${context}. Choose a smaller context`);
  }
  const cacheBytesPerToken = cacheBytes(file);
  const needed = bytes + CONCURRENT_JOBS * context * cacheBytesPerToken;
  if (needed > hardware.memoryBytes) {
    const has = `the ${hardware.device.toUpperCase()} has ${prettyBytes(hardware.memoryBytes)}`;
    throw new Error(`it needs ${prettyBytes(needed)} of memory, and ${has}. Choose a smaller model or context`);
  }
  const affordable = Math.floor((COMFORTABLE_SHARE * hardware.memoryBytes - bytes) / (context * cacheBytesPerToken));
  return { context, sequences: Math.max(CONCURRENT_JOBS, Math.min(MAX_SEQUENCES, affordable)) };
}

function cacheBytes({ config }: ModelFile): number {
  const { layers, kvHeads, headSize } = config as TransformerConfig;
  return 2 * layers * kvHeads * headSize * Float16Array.BYTES_PER_ELEMENT;
}

import prettyBytes from "pretty-bytes";
import { CONCURRENT_JOBS } from "../decode/scheduler.ts";
import { SHORT_CONTEXT, type CacheType } from "../device.ts";
import { cacheBytes, heldPositions, type CachedShape } from "../gpu/cache-size.ts";
import type { Hardware } from "./hardware.ts";
import type { MemoryPlan } from "./protocol.ts";

/** The file being edited, the one before, a prompt prefilled ahead of need, and a chat. */
const MAX_SEQUENCES = 4;
/** The rest of the memory is taken only for a context that was asked for, or for the least that is of use. */
const COMFORTABLE_SHARE = 0.75;
const CONTEXT_STEP = 1024;

export interface PlanRequest {
  hardware: Pick<Hardware, "device" | "memoryBytes">;
  /** By default, the most that fits. */
  context?: number;
  /** Whether it only completes, so that by default it gets no more than a short context. */
  short?: boolean;
  /** The sum of `bytes` in the plans of the models that stay loaded. */
  heldBytes?: number;
}

export interface PlannedModel {
  config: CachedShape & { trainedContext: number };
  bytes: number;
}

type Layout = Omit<MemoryPlan, "summary">;

/** What several models may take together. */
export function usableBytes({ memoryBytes }: PlanRequest["hardware"]): number {
  return COMFORTABLE_SHARE * memoryBytes;
}

/** Refuses what cannot fit, before the system starts to swap or ends some other process. */
export function planMemory(model: PlannedModel, request: PlanRequest): MemoryPlan {
  const { hardware, context: asked, heldBytes = 0 } = request;
  const longest = longestContext(model, request);
  if (asked !== undefined && asked > longest.tokens) {
    throw new Error(`${longest.reason}, not ${asked}. Choose a smaller context`);
  }
  const wanted = asked ?? (request.short ? Math.min(longest.tokens, SHORT_CONTEXT) : longest.tokens);
  const types = cacheTypes(model, request);
  const comfortable = ({ bytes }: Layout): boolean => heldBytes + bytes <= usableBytes(hardware);
  const possible = ({ bytes }: Layout): boolean => heldBytes + bytes <= hardware.memoryBytes;

  const roomy = types.map((type) => layOut(model, wanted, MAX_SEQUENCES, type));
  const shorter = asked === undefined ? countDown(wanted, SHORT_CONTEXT, CONTEXT_STEP) : [];
  const least = asked ?? Math.min(wanted, SHORT_CONTEXT);
  const fewer = countDown(MAX_SEQUENCES, CONCURRENT_JOBS, 1).map((sequences) => layOut(model, least, sequences, "f16"));
  const tight = types.map((type) => layOut(model, least, CONCURRENT_JOBS, type));
  const layout =
    [...roomy, ...shorter.map((context) => layOut(model, context, MAX_SEQUENCES, types.at(-1)!)), ...fewer].find(
      comfortable,
    ) ?? tight.find(possible);
  if (!layout) {
    const has = `the ${hardware.device.toUpperCase()} has ${prettyBytes(hardware.memoryBytes - heldBytes)}`;
    const beside = heldBytes > 0 ? " beside the other models" : "";
    const needs = `it needs ${prettyBytes(tight.at(-1)!.bytes)} of memory`;
    throw new Error(`${needs}, and ${has}${beside}. Choose a smaller model or context`);
  }
  const remark = wanted < longest.tokens ? "all that completion needs" : longest.remark;
  const reason = asked !== undefined ? "as asked" : layout.context < wanted ? "the most that fits" : remark;
  return { ...layout, summary: summarize(model, layout, reason) };
}

function longestContext(
  { config }: PlannedModel,
  { hardware }: PlanRequest,
): { tokens: number; reason: string; remark: string } {
  const { trainedContext } = config;
  const window = config.architecture === "mamba2" ? undefined : config.window;
  if (hardware.device === "cpu" && window !== undefined && window < trainedContext) {
    const reason = `llama.cpp does not slide its window, so on the CPU it is right for ${window} tokens of context`;
    return { tokens: window, reason, remark: "since llama.cpp does not slide its window" };
  }
  const reason = `it was trained on ${trainedContext} tokens of context`;
  return { tokens: trainedContext, reason, remark: "all that it was trained on" };
}

/** The better first. llama.cpp is slower with 8 bits, so the CPU takes them only for a long context that was asked for. */
function cacheTypes({ config }: PlannedModel, { hardware, context = 0 }: PlanRequest): CacheType[] {
  if (config.architecture === "mamba2") return ["f16"];
  return hardware.device === "gpu" || (context > SHORT_CONTEXT && config.headSize % 32 === 0) ? ["f16", "q8"] : ["f16"];
}

/** One sequence may fill the context while the others stay short. */
function layOut({ config, bytes }: PlannedModel, context: number, sequences: number, cacheType: CacheType): Layout {
  const lengths = [context, ...Array<number>(sequences - 1).fill(Math.min(context, SHORT_CONTEXT))];
  const sum = (each: (length: number) => number): number => lengths.reduce((total, length) => total + each(length), 0);
  const capacity = sum((length) => heldPositions(config, length));
  return {
    context,
    sequences,
    capacity,
    cacheType,
    bytes: bytes + sum((length) => cacheBytes(config, cacheType, length)),
  };
}

function summarize({ config, bytes }: PlannedModel, layout: Layout, reason: string): string {
  const context = `${layout.context.toLocaleString("en")} tokens of context (${reason})`;
  const kind = config.architecture === "mamba2" ? "state" : `${layout.cacheType === "q8" ? 8 : 16}-bit cache`;
  return `${context}, with ${prettyBytes(bytes)} of weights and up to ${prettyBytes(layout.bytes - bytes)} of ${kind}`;
}

/** The multiples of `step` from `most` down to `least`. */
function countDown(most: number, least: number, step: number): number[] {
  const first = Math.floor(most / step);
  return Array.from({ length: first - least / step + 1 }, (_, i) => (first - i) * step);
}

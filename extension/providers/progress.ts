import { basename, isAbsolute } from "node:path";
import prettyBytes from "pretty-bytes";
import type { MemoryPlan, Progress } from "../../engine/service/protocol.ts";

const VERBS = { download: "Downloading", convert: "Converting", load: "Loading", prefill: "Reading the prompt with" };

export function describeProgress({ stage, model, fraction }: Progress): string {
  return `${VERBS[stage]} ${shortName(model)} ${Math.round(fraction * 100)}%`;
}

export function shortName(model: string): string {
  return isAbsolute(model) || /^(hf|lmstudio):/.test(model) ? basename(model) : model;
}

/** Such as "32K". */
export function briefContext(tokens: number): string {
  return tokens < 1024 ? String(tokens) : `${Math.floor(tokens / 1024)}K`;
}

export function briefPlan({ context, bytes }: MemoryPlan): string {
  return `${briefContext(context)} of context in up to ${prettyBytes(bytes)} of memory`;
}

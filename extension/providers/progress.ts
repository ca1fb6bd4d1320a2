import { basename, isAbsolute } from "node:path";
import type { Progress } from "../../engine/service/protocol.ts";

const VERBS = { download: "Downloading", convert: "Converting", load: "Loading", prefill: "Reading the prompt with" };

export function describeProgress({ stage, model, fraction }: Progress): string {
  return `${VERBS[stage]} ${shortName(model)} ${Math.round(fraction * 100)}%`;
}

export function shortName(model: string): string {
  return isAbsolute(model) ? basename(model) : model;
}

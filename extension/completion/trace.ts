import type { Hole, Usage } from "../../engine/service/protocol.ts";
import type { Snippet } from "../context/context.ts";
import type { Silence, Suggestion } from "./filters/filter.ts";

export type Completion = (Suggestion | Silence) & { trace: Trace };

/** How a completion came about. The counts are those of this keystroke, so they are 0 for an answer from the cache. */
export interface Trace extends Omit<Usage, "device"> {
  origin: "model" | "cache" | "none";
  device?: Usage["device"];
  /** Missing if the model was never asked. */
  details?: {
    hole: Hole;
    snippets: readonly Snippet[];
    output: string;
    modelMs: number;
    confidence?: number;
    isBlock: boolean;
    /** How many names the output was held to. */
    names?: number;
  };
}

export const NO_WORK: Trace = { origin: "none", promptTokens: 0, computedTokens: 0, steps: 0 };

export function silence(reason: string): Completion {
  return { reason, trace: NO_WORK };
}

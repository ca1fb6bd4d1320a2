import type { Generation, GenerationRequest, ModelChoice, Output } from "../../engine/service/protocol.ts";

export type Request = Omit<GenerationRequest, keyof ModelChoice | "job">;

/** Where tokens come from. */
export interface Provider {
  generate(request: Request, onOutput: (output: Output) => void, signal?: AbortSignal): Promise<Generation>;
}

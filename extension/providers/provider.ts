import type { ChatRequest, Reply, ReplyPart } from "../../engine/service/protocol.ts";
import type { Generation, GenerationRequest, ModelChoice, Output } from "../../engine/service/protocol.ts";

export type Request = Omit<GenerationRequest, keyof ModelChoice | "job">;

/** Where tokens come from. */
export interface Provider {
  generate(request: Request, onOutput: (output: Output) => void, signal?: AbortSignal): Promise<Generation>;
}

/** Where replies come from. */
export interface ChatProvider {
  chat(request: ChatRequest, onPart: (part: ReplyPart) => void, signal?: AbortSignal): Promise<Reply>;
  /** The most tokens in a prompt and its reply. Infinity if a server does not tell. */
  contextSize(): Promise<number>;
  /** Exact on this machine, and on the high side for a server. */
  countTokens(text: string): Promise<number>;
}

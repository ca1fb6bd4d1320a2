import type { Environment } from "../../../engine/environment.ts";

export const PROTOCOLS = ["openai", "mistral", "llama.cpp", "ollama"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export interface ServerSettings {
  /** With or without `/v1`. */
  url: string;
  protocol: Protocol;
  /** May be left out if the server has only one. */
  model?: string;
  key?: string;
  /** In tokens. Ollama loads the model with it. Elsewhere it limits a completion's prompt. */
  context?: number;
  /** Where the proxy variables are read. By default, this process's. */
  environment?: Environment;
}

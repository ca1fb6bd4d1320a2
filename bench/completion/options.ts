export type Arm = "galerne" | "best-client" | "llama.vscode" | "bare-model";

export interface Options {
  /** The absolute path of a GGUF file. */
  model: string;
  llamaServer?: string;
  device: "cpu" | "gpu";
  arms: Arm[];
  seed: number;
  json?: string;
}

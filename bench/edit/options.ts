export interface Options {
  /** The absolute path of a GGUF file. */
  model: string;
  device: "cpu" | "gpu";
  json?: string;
}

export interface EditOptions extends Options {
  llamaServer: string;
  seed: number;
  /** From each repository. */
  edits: number;
  /** llama-server's kinds of n-gram drafts. */
  ngrams: string[];
}

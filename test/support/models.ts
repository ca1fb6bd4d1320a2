import { resolve } from "node:path";

/** SmolLM2-135M-Instruct as Q8_0. */
export const STARTER_GGUF = resolve(".cache/reference/smollm2-q8_0.gguf");

import { resolve } from "node:path";

/** SmolLM2-135M-Instruct, which the test command has the store download and convert. */
export const STARTER_GGUF = resolve(".cache/test-home/models/huggingfacetb--smollm2-135m-instruct/model.gguf");

import { resolve } from "node:path";

/** A seeded model that llama.cpp's converter wrote, by way of test/reference/tools/make_fixtures.py. */
export function fixture(name: string): string {
  return resolve(`.cache/reference/${name}.gguf`);
}

/** One of the real vocabularies that llama.cpp tests its own tokenizers with. */
export function llamaCppVocabulary(name: string): string {
  return resolve(`.cache/llama.cpp/models/ggml-vocab-${name}.gguf`);
}

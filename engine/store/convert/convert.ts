import { GGMLFileQuantizationType } from "@huggingface/gguf";
import type { Vocabulary } from "../../text/vocabulary.ts";
import { vocabularyMetadata } from "../gguf-vocabulary.ts";
import { ggufBytes, ggufChunks, typed } from "../gguf-writer.ts";
import { configMetadata, type ModelConfig } from "../model-config.ts";
import { readCheckpointConfig } from "./checkpoint-config.ts";
import { readCheckpointTensors } from "./checkpoint-tensors.ts";
import { readCheckpointVocabulary } from "./checkpoint-vocabulary.ts";

export { checkpointFiles } from "./checkpoint-files.ts";

/** Reads no weights, so a model can be refused before they are downloaded. */
export async function describeCheckpoint(folder: string): Promise<{ config: ModelConfig; vocabulary: Vocabulary }> {
  const checkpoint = await readCheckpointConfig(folder);
  return { config: checkpoint.config, vocabulary: await readCheckpointVocabulary(folder, checkpoint) };
}

/** A folder of safetensors as a Q8_0 GGUF file. Weights are read and quantized only as `chunks` is consumed. */
export async function convertCheckpoint(folder: string): Promise<{ bytes: number; chunks: AsyncIterable<Uint8Array> }> {
  const checkpoint = await readCheckpointConfig(folder);
  const tensors = await readCheckpointTensors(folder, checkpoint);
  const metadata = {
    ...configMetadata(checkpoint.config),
    "general.file_type": typed("UINT32", GGMLFileQuantizationType.Q8_0),
    "general.quantization_version": typed("UINT32", 2),
    ...vocabularyMetadata(await readCheckpointVocabulary(folder, checkpoint)),
  };
  return { bytes: ggufBytes(metadata, tensors), chunks: ggufChunks(metadata, tensors) };
}

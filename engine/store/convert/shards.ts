import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { checkpointFiles, SHARD_INDEX, WHOLE_MODEL } from "./checkpoint-files.ts";
import { readJson } from "./json-file.ts";
import { readSafetensors, type StoredTensor } from "./safetensors.ts";

const shardIndex = z.object({ weight_map: z.record(z.string(), z.string()) });

/** The tensors of all the folder's weight files, by their names in transformers. */
export async function readShards(folder: string): Promise<Map<string, StoredTensor>> {
  const { weights } = checkpointFiles(await readdir(folder));
  // The index tells this model's shards from those that an earlier save left behind.
  const index = weights.includes(WHOLE_MODEL) ? undefined : await readJson(shardIndex, folder, SHARD_INDEX);

  const tensors = new Map<string, StoredTensor>();
  for (const file of new Set(index ? Object.values(index.weight_map) : weights)) {
    if (!weights.includes(file)) throw new Error(`it lacks ${file}, which ${SHARD_INDEX} lists. Download it again`);
    for (const [name, tensor] of await readSafetensors(join(folder, file))) {
      if (index && (index.weight_map[name] ?? file) !== file) continue;
      if (tensors.has(name)) throw new Error(`${file} repeats the tensor ${name}. Keep only one model in the folder`);
      tensors.set(name, tensor);
    }
  }
  return tensors;
}

import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { checkpointFiles, type Layout } from "./checkpoint-files.ts";
import { readJson } from "./json-file.ts";
import { readSafetensors, type StoredTensor } from "./safetensors.ts";
import { ggufName } from "./tensor-names.ts";

const shardIndex = z.object({ weight_map: z.record(z.string(), z.string()) });

/** The text model's tensors in all the folder's weight files, by their names in GGUF. */
export async function readShards(folder: string, layout: Layout): Promise<Map<string, StoredTensor>> {
  const { weights } = checkpointFiles(await readdir(folder));
  // The index tells this model's shards from those that an earlier save left behind.
  const index = weights.includes(layout.whole) ? undefined : await readJson(shardIndex, folder, layout.index);

  const tensors = new Map<string, StoredTensor>();
  for (const file of new Set(index ? Object.values(index.weight_map) : weights)) {
    if (!weights.includes(file)) throw new Error(`it lacks ${file}, which ${layout.index} lists. Download it again`);
    for (const tensor of await readSafetensors(join(folder, file))) {
      const name = ggufName(tensor.name);
      if (name === undefined || (index?.weight_map[tensor.name] ?? file) !== file) continue;
      if (tensors.has(name)) {
        throw new Error(`${file} repeats the tensor ${tensor.name}. Keep only one model in the folder`);
      }
      tensors.set(name, tensor);
    }
  }
  return tensors;
}

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "../../environment.ts";
import { hubHome } from "../hub/settings.ts";
import { ANY, ggufsIn, type HeldModel } from "./held-model.ts";

/**
 * The cache keeps each file as `models--OWNER--REPOSITORY/snapshots/COMMIT/FILE`, and llama.cpp downloads into it too.
 * The path is that link and not its target, since only the link has a split file's other parts beside it.
 */
export async function huggingFaceModels(environment: Environment): Promise<HeldModel[]> {
  const { HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, LLAMA_CACHE } = environment;
  const cache = HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || join(hubHome(environment), "hub");
  const [current, older]: [HeldModel[], HeldModel[]] = [[], []];
  for (const folder of LLAMA_CACHE ? [cache, LLAMA_CACHE] : [cache]) {
    for (const place of await ggufsIn(folder, [/^models--/, /^snapshots$/, ANY])) {
      const [entry, , commit, ...rest] = place.split("/");
      const [repository, file] = [entry!.split("--").slice(1).join("/"), rest.join("/")];
      const main = await readFile(join(folder, entry!, "refs", "main"), "utf8").catch(() => "");
      (commit === main.trim() ? current : older).push({
        name: `hf:${repository}/${file}`,
        holder: "the Hugging Face cache",
        path: join(folder, place),
        repository,
        file,
      });
    }
  }
  // Of several revisions of a file, the first is the one that is used.
  return [...current, ...older];
}

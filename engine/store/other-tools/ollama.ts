import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Environment } from "../../environment.ts";
import { userHome } from "../hub/settings.ts";
import { ANY, placesIn, type HeldModel } from "./held-model.ts";

/** Where Ollama's installer for Linux puts the models of its service. */
const SERVICE_FOLDER = "/usr/share/ollama/.ollama/models";
const LAYER = "application/vnd.ollama.image.";

const manifest = z.object({
  layers: z.array(z.object({ mediaType: z.string(), digest: z.string().regex(/^sha256:[\da-f]{64}$/) })),
});

/** Each of Ollama's models is `manifests/HOST/NAMESPACE/MODEL/TAG`, which names its GGUF in `blobs/`. */
export async function ollamaModels(environment: Environment): Promise<HeldModel[]> {
  const { OLLAMA_MODELS } = environment;
  const folders = OLLAMA_MODELS ? [OLLAMA_MODELS] : [join(userHome(environment), ".ollama", "models"), SERVICE_FOLDER];
  const models: HeldModel[] = [];
  for (const folder of folders) {
    for (const place of await placesIn(join(folder, "manifests"), [ANY, ANY, ANY, ANY])) {
      const blob = await weightsIn(join(folder, "manifests", place)).catch(() => undefined);
      if (blob !== undefined) models.push({ ...identify(place), holder: "Ollama", path: join(folder, "blobs", blob) });
    }
  }
  return models;
}

async function weightsIn(path: string): Promise<string | undefined> {
  const { layers } = manifest.parse(JSON.parse(await readFile(path, "utf8")));
  const [weights, ...more] = layers.filter(({ mediaType }) => [`${LAYER}model`, `${LAYER}adapter`].includes(mediaType));
  // Without its adapter, it would be another model under this one's name.
  return more.length === 0 ? weights?.digest.replace(":", "-") : undefined;
}

/** With the name that `ollama list` shows. */
function identify(place: string): Pick<HeldModel, "name" | "repository" | "file"> {
  const [host, namespace, model, tag] = place.split("/");
  const name = `ollama:${`${host}/${namespace}/${model}`.replace(/^registry\.ollama\.ai\/(library\/)?/, "")}:${tag}`;
  if (host !== "hf.co" && host !== "huggingface.co") return { name };
  // There a tag is a quantization, or a file's name.
  return { name, repository: `${namespace}/${model}`, file: `${tag!.replace(/\.gguf$/, "")}.gguf` };
}

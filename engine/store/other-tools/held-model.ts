import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { startsModel } from "../hub/choose-gguf.ts";

/** A GGUF file in another tool's folder. Galerne only ever reads it. */
export interface HeldModel {
  /** Such as `ollama:mistral:7b`. It stays the same when the tool updates the file. */
  name: string;
  holder: "Ollama" | "LM Studio" | "the Hugging Face cache";
  path: string;
  /** Where on Hugging Face it came from, as far as its place tells. */
  repository?: string;
  file?: string;
}

export const HELD_NAME = /^(ollama|lmstudio|hf):/;

export const ANY = /^[^.]/;

/**
 * The paths below `folder` whose parts match `levels`, with forward slashes and in order. A missing or forbidden folder
 * has none. Node's `glob` would not follow the links by which people share one file between tools.
 */
export async function placesIn(folder: string, [level, ...deeper]: RegExp[]): Promise<string[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => level!.test(name)).sort();
  if (deeper.length === 0) return names;
  const below = names.map(async (name) => (await placesIn(join(folder, name), deeper)).map((it) => `${name}/${it}`));
  return (await Promise.all(below)).flat();
}

/** The models in the repositories at `levels`. A split one may have a folder of its own. */
export async function ggufsIn(folder: string, levels: RegExp[]): Promise<string[]> {
  const depths = [[ANY], [ANY, ANY]];
  return (await Promise.all(depths.map((rest) => placesIn(folder, [...levels, ...rest])))).flat().filter(startsModel);
}

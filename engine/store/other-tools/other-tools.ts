import { stat } from "node:fs/promises";
import type { Environment } from "../../environment.ts";
import { hasQuantization } from "../hub/choose-gguf.ts";
import { outlineOf, statParts } from "../outline.ts";
import type { HeldSource, HubSource } from "../source.ts";
import type { HeldModel } from "./held-model.ts";
import { huggingFaceModels } from "./hugging-face.ts";
import { lmStudioModels } from "./lm-studio.ts";
import { ollamaModels } from "./ollama.ts";

export type Runner = "gpu" | "cpu";
export type Found = HeldModel & { bytes: number };

/** The GGUF files that Ollama, LM Studio and the Hugging Face cache hold, where a client's variables put them. */
export class OtherTools {
  /** Every request locates its model, and must not search the folders again. */
  private readonly copies = new Map<string, string>();
  private lastFound = new Map<string, Found>();
  /** The picker asks about every model at once, and they all wait for one search. */
  private searching?: Promise<Found[]>;

  constructor(private readonly environment: Environment) {}

  /** Those of which every part is there. */
  list(): Promise<Found[]> {
    return (this.searching ??= this.search().finally(() => (this.searching = undefined)));
  }

  async locate(source: HubSource | HeldSource, runner: Runner): Promise<string | undefined> {
    const key = `${runner} ${source.name}`;
    const known = source.kind === "held" ? this.lastFound.get(source.name)?.path : this.copies.get(key);
    if (known !== undefined && (await stat(known).catch(() => undefined))) return known;

    const all = await this.list();
    if (source.kind === "held") return this.lastFound.get(source.name)?.path;
    const copy = await copyOf(source, all, runner);
    if (copy) this.copies.set(key, copy.path);
    return copy?.path;
  }

  private async search(): Promise<Found[]> {
    const lists = [huggingFaceModels, lmStudioModels, ollamaModels].map((tool) => tool(this.environment));
    const byName = new Map<string, Found>();
    for (const model of (await Promise.all(lists)).flat()) {
      const size = await statParts(model.path).catch(() => undefined);
      if (size && !byName.has(model.name)) byName.set(model.name, { ...model, bytes: size.bytes });
    }
    this.lastFound = byName;
    return [...byName.values()];
  }
}

/** A file that makes the download of `source` needless. One that cannot run here does not. */
export async function copyOf(source: HubSource, all: Found[], runner: Runner): Promise<Found | undefined> {
  for (const found of all.filter((it) => isCopy(it, source))) {
    if ((await whyUnusable(found, runner)) === undefined) return found;
  }
}

function isCopy({ name, repository, file = "" }: HeldModel, source: HubSource): boolean {
  const isSameRepository = repository?.toLowerCase() === source.repository.toLowerCase();
  if (isSameRepository && hasQuantization(file, source.quantization ?? "Q4_K_M")) return true;
  if (!source.entry) return false;
  // Several publishers quantize each model. They keep its name, and some put its maker's before that.
  const plainName = file.replace(/^.*\//, "").replace(/^(mistralai|qwen)_/i, "");
  return (
    plainName.toLowerCase() === source.entry.file?.toLowerCase() ||
    source.entry.ollama.some((tag) => name === `ollama:${tag}`)
  );
}

export function whyUnusable({ path }: Found, runner: Runner): Promise<string | undefined> {
  return outlineOf(path).then(
    ({ llamaCppObstacle }) => (runner === "cpu" ? llamaCppObstacle : undefined),
    ({ message }: Error) => message,
  );
}

import { createHash } from "node:crypto";
import { readdir, realpath, stat } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import { CATALOGUE, type CatalogueEntry } from "./catalogue.ts";
import { partNames } from "./gguf-parts.ts";
import { HELD_NAME } from "./other-tools/held-model.ts";

/** A model that has to be put in the store before it can run. */
interface Installable {
  /** How it is listed. */
  name: string;
  /** Its folder in the store. */
  key: string;
  /** Changes when what was installed goes out of date. */
  fingerprint?: string;
}

export interface HubSource extends Installable {
  kind: "hub";
  repository: string;
  quantization?: string;
  entry?: CatalogueEntry;
}

export type FolderSource = Installable & { kind: "folder"; path: string };
/** A model in another tool's folder. */
export type HeldSource = { kind: "held"; name: string };
export type Source = HubSource | FolderSource | HeldSource | { kind: "file"; path: string };

const REPOSITORY = /^(\w[\w.-]*\/\w[\w.-]*)(?::(\w+(?:-\w+)*))?$/;

/** Where a model comes from, given a listed name, `owner/name`, `owner/name:QUANTIZATION` or an absolute path. */
export async function resolveSource(model: string): Promise<Source> {
  if (isAbsolute(model)) {
    const path = await realpath(model);
    if ((await stat(path)).isDirectory()) return folderSource(path);
    // The other parts lie beside the link, which in Hugging Face's cache leads to a name without meaning.
    return { kind: "file", path: partNames(model).length > 1 ? model : path };
  }
  if (HELD_NAME.test(model)) return { kind: "held", name: model };
  const source = hubSource(model);
  if (source) return source;

  const remedy = `Give a Hugging Face repository, an absolute path, or a name that "galerne models" lists`;
  const near = CATALOGUE.map(({ name }) => name).filter((name) => name.includes(model.toLowerCase()));
  throw new Error(`there is no such model. ${remedy}${near.length > 0 ? `, such as ${near.join(", ")}` : ""}`);
}

/** Undefined unless `model` is a catalogue name or a repository. */
export function hubSource(model: string): HubSource | undefined {
  const [, repository, label] = REPOSITORY.exec(model) ?? [];
  const quantization = label?.toUpperCase();
  const entry = CATALOGUE.find(
    (entry) =>
      entry.name === model.toLowerCase() ||
      (entry.repository.toLowerCase() === repository?.toLowerCase() &&
        (quantization ?? entry.quantization) === entry.quantization),
  );
  const place = entry ?? (repository === undefined ? undefined : { name: model, repository, quantization });
  if (!place) return undefined;
  const key = storeKey(place.repository, place.quantization);
  return { kind: "hub", name: place.name, key, repository: place.repository, quantization: place.quantization, entry };
}

export function storeKey(repository: string, quantization?: string): string {
  // The hub allows no "--" in names, and ignores their case.
  return [...repository.split("/"), ...(quantization ? [quantization] : [])].join("--").toLowerCase();
}

async function folderSource(path: string): Promise<FolderSource> {
  const names = (await readdir(path)).filter((name) => /\.(json|model|safetensors)$/.test(name)).sort();
  const files = await Promise.all(names.map((name) => stat(join(path, name))));
  const fingerprint = digest(JSON.stringify([names, files.map(({ size, mtimeMs }) => [size, mtimeMs])]));
  return { kind: "folder", name: path, key: `folder-${digest(path)}`, path, fingerprint };
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

import { createHash } from "node:crypto";
import { readdir, realpath, stat } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import { CATALOGUE } from "./catalogue.ts";

/** A model that has to be put in the store before it can run. */
interface Installable {
  /** How it is listed. */
  name: string;
  /** Its folder in the store. */
  key: string;
  /** Changes when what was installed goes out of date. */
  fingerprint?: string;
}

export type HubSource = Installable & { kind: "hub"; repository: string; quantization?: string };
export type FolderSource = Installable & { kind: "folder"; path: string };
export type Source = HubSource | FolderSource | { kind: "file"; path: string };

const REPOSITORY = /^(\w[\w.-]*\/\w[\w.-]*)(?::(\w+))?$/;

/** Where a model comes from, given a catalogue name, `owner/name`, `owner/name:QUANTIZATION` or an absolute path. */
export async function resolveSource(model: string): Promise<Source> {
  if (isAbsolute(model)) {
    const path = await realpath(model);
    return (await stat(path)).isDirectory() ? folderSource(path) : { kind: "file", path };
  }

  const [, repository, label] = REPOSITORY.exec(model) ?? [];
  const quantization = label?.toUpperCase();
  const listed = CATALOGUE.find(
    (entry) =>
      entry.name === model.toLowerCase() ||
      (entry.repository.toLowerCase() === repository?.toLowerCase() &&
        (quantization ?? entry.quantization) === entry.quantization),
  );
  if (listed) return hubSource(listed.name, listed.repository, listed.quantization);
  if (repository) return hubSource(model, repository, quantization);

  const names = CATALOGUE.map(({ name }) => name).join(", ");
  throw new Error(`there is no such model. Give a Hugging Face repository, an absolute path, or one of ${names}`);
}

function hubSource(name: string, repository: string, quantization?: string): HubSource {
  // The hub allows no "--" in names, and ignores their case.
  const key = [...repository.split("/"), ...(quantization ? [quantization] : [])].join("--").toLowerCase();
  return { kind: "hub", name, key, repository, quantization };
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

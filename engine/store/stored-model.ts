// One model's folder in the store.
import { mkdir, open, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { partNames } from "./gguf-parts.ts";

const MANIFEST = "manifest.json";

const common = { name: z.string(), fingerprint: z.string().optional() };
/** A single file keeps version 1, so that an older Galerne that shares the store can still use it. */
const manifest = z.discriminatedUnion("version", [
  z.object({ version: z.literal(1), ...common }),
  z.object({ version: z.literal(2), ...common, parts: z.int().min(2).max(99_999) }),
]);

export interface StoredModel {
  name: string;
  /** Of the first part, if there are several. */
  path: string;
  bytes: number;
  fingerprint?: string;
}

/** Undefined also for a folder that the user has emptied by hand, which the next installation replaces. */
export async function readModel(folder: string): Promise<StoredModel | undefined> {
  try {
    const contents = manifest.parse(JSON.parse(await readFile(join(folder, MANIFEST), "utf8")));
    const paths = filesIn(folder, contents.version === 1 ? 1 : contents.parts);
    const bytes = (await Promise.all(paths.map((path) => stat(path)))).reduce((sum, { size }) => sum + size, 0);
    return { name: contents.name, path: paths[0]!, bytes, fingerprint: contents.fingerprint };
  } catch {
    return undefined;
  }
}

/** Moves `parts` into `folder`, in place of what it held. `readModel` sees no model until the last one has moved. */
export async function writeModel(
  folder: string,
  { name, fingerprint }: Pick<StoredModel, "name" | "fingerprint">,
  parts: string[],
): Promise<void> {
  for (const part of parts) await flush(part);
  await removeFolder(folder);
  await mkdir(folder, { recursive: true });
  const layout = parts.length === 1 ? ({ version: 1 } as const) : ({ version: 2, parts: parts.length } as const);
  const contents: z.infer<typeof manifest> = { ...layout, name, fingerprint };
  await writeFile(join(folder, MANIFEST), JSON.stringify(contents), { flush: true });
  for (const [index, path] of filesIn(folder, parts.length).entries()) await rename(parts[index]!, path);
}

export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}

function filesIn(folder: string, parts: number): string[] {
  return partNames(join(folder, parts === 1 ? "model.gguf" : `model-00001-of-${String(parts).padStart(5, "0")}.gguf`));
}

/** So that the file outlasts a power cut. */
async function flush(path: string): Promise<void> {
  await using file = await open(path, "r+");
  await file.sync();
}

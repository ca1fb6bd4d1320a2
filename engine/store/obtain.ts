import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { checkpointFiles, convertCheckpoint, describeCheckpoint } from "./convert/convert.ts";
import { requireSpace } from "./disk-space.ts";
import { chooseGguf } from "./hub/choose-gguf.ts";
import { bytesOnDisk, download } from "./hub/download.ts";
import { Repository, type HubFile } from "./hub/hub.ts";
import { hubSettings, type Environment } from "./hub/settings.ts";
import type { FolderSource, HubSource } from "./source.ts";

export interface Installation {
  /** The user's `HF_*` and proxy variables. */
  environment: Environment;
  signal: AbortSignal;
  onProgress: (stage: "download" | "convert", fraction: number) => void;
}

/** Writes the GGUF of `source` to `target`. If that fails, what stays in `downloads` is there to be resumed. */
export async function obtain(
  source: HubSource | FolderSource,
  downloads: string,
  target: string,
  installation: Installation,
): Promise<void> {
  if (source.kind === "folder") return convert(source.path, target, installation);

  const settings = await hubSettings(installation.environment);
  await using repository = new Repository(source.repository, settings, installation.signal);
  const files = await repository.list();
  const gguf = chooseGguf(files, source.quantization);
  if (gguf) {
    await downloadAll(repository, [gguf], downloads, installation.onProgress);
    return rename(join(downloads, gguf.name), target);
  }

  const { description, weights } = checkpointFiles(files.map(({ name }) => name));
  const named = (names: string[]): HubFile[] => files.filter(({ name }) => names.includes(name));
  const discardIfUnusable = async (error: NodeJS.ErrnoException): Promise<never> => {
    // The files are as the hub has them, so a fault in them would only come again. Other faults have a code.
    if (error.code === undefined) await rm(downloads, { recursive: true });
    throw error;
  };
  // The small files first, so that an unsupported model is refused before its weights are fetched.
  await downloadAll(repository, named(description), downloads, () => {});
  await describeCheckpoint(downloads).catch(discardIfUnusable);
  await downloadAll(repository, named(weights), downloads, installation.onProgress);
  await convert(downloads, target, installation).catch(discardIfUnusable);
}

async function downloadAll(
  repository: Repository,
  files: HubFile[],
  folder: string,
  onProgress: Installation["onProgress"],
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const total = sum(files.map(({ bytes }) => bytes));
  await requireSpace(folder, total - sum(await Promise.all(files.map(({ name }) => bytesOnDisk(join(folder, name))))));
  let finished = 0;
  for (const file of files) {
    const report = (done: number): void => onProgress("download", (finished + done) / total);
    await download(repository, file, join(folder, file.name), report);
    finished += file.bytes;
  }
}

async function convert(folder: string, target: string, { signal, onProgress }: Installation): Promise<void> {
  const { bytes, chunks } = await convertCheckpoint(folder);
  await requireSpace(dirname(target), bytes);
  async function* counted(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of chunks) {
      yield chunk;
      onProgress("convert", (done += chunk.length) / bytes);
    }
  }
  await writeFile(target, counted(), { signal });
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

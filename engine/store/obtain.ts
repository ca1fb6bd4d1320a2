import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { checkpointFiles, convertCheckpoint, describeCheckpoint } from "./convert/convert.ts";
import { requireSpace } from "./disk-space.ts";
import { MAX_HEADER_BYTES } from "./gguf-reader.ts";
import { chooseGguf } from "./hub/choose-gguf.ts";
import { bytesOnDisk, download } from "./hub/download.ts";
import { Repository, type HubFile } from "./hub/hub.ts";
import { hubSettings, type Environment } from "./hub/settings.ts";
import { ModelFile } from "./model-file.ts";
import type { FolderSource, HubSource } from "./source.ts";

export interface Installation {
  /** The user's `HF_*` and proxy variables. */
  environment: Environment;
  signal: AbortSignal;
  onProgress: (stage: "download" | "convert", fraction: number) => void;
}

/** Makes a usable GGUF of `source` in `folder`, and gives its parts. After a failure, what stays can be resumed. */
export async function obtain(
  source: HubSource | FolderSource,
  folder: string,
  installation: Installation,
): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const judged = <T>(check: Promise<T>): Promise<T> =>
    check.catch(async (error: NodeJS.ErrnoException) => {
      // A fault in the files themselves would only come again. Those of the system have a code.
      if (error.code === undefined) await rm(folder, { recursive: true });
      throw error;
    });

  const parts =
    source.kind === "folder"
      ? [await judged(convert(source.path, folder, installation))]
      : await fromHub(source, folder, installation, judged);
  await judged(ModelFile.check(parts[0]!));
  return parts;
}

/** An unsupported model is refused before its weights are fetched. */
async function fromHub(
  source: HubSource,
  folder: string,
  installation: Installation,
  judged: <T>(check: Promise<T>) => Promise<T>,
): Promise<string[]> {
  const { environment, signal, onProgress } = installation;
  await using repository = new Repository(source.repository, await hubSettings(environment), signal);
  const files = await repository.list();
  const gguf = chooseGguf(files, source.quantization);
  if (gguf) {
    const parts = gguf.map((file) => placeOf(file, folder));
    const firstBytes = gguf[0]!.bytes;
    let header: Promise<void> | undefined;
    await downloadAll(repository, gguf, folder, (done) => {
      onProgress("download", done / sizeOf(gguf));
      // The first part may be hardly more than the header.
      if (done >= MAX_HEADER_BYTES || (parts.length > 1 && done > firstBytes)) {
        header ??= judged(ModelFile.check(parts[0]!, firstBytes));
      }
      return header;
    });
    return parts;
  }

  const names = checkpointFiles(files.map(({ name }) => name).filter((name) => !name.includes("/")));
  const weights = files.filter(({ name }) => names.weights.includes(name));
  const description = files.filter(({ name }) => names.description.includes(name));
  await downloadAll(repository, description, folder, () => {});
  await judged(describeCheckpoint(folder));
  await downloadAll(repository, weights, folder, (done) => onProgress("download", done / sizeOf(weights)));
  return [await judged(convert(folder, folder, installation))];
}

async function downloadAll(
  repository: Repository,
  files: HubFile[],
  folder: string,
  onBytes: (done: number) => void | Promise<void>,
): Promise<void> {
  const present = await Promise.all(files.map(async (file) => ({ bytes: await bytesOnDisk(placeOf(file, folder)) })));
  await requireSpace(folder, sizeOf(files) - sizeOf(present));
  for (const [index, file] of files.entries()) {
    const finished = sizeOf(files.slice(0, index));
    await download(repository, file, placeOf(file, folder), (done) => onBytes(finished + done));
  }
}

async function convert(checkpoint: string, folder: string, { signal, onProgress }: Installation): Promise<string> {
  const target = join(folder, "converted.gguf");
  await rm(target, { force: true });
  const { bytes, chunks } = await convertCheckpoint(checkpoint);
  await requireSpace(folder, bytes);
  async function* counted(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of chunks) {
      yield chunk;
      onProgress("convert", (done += chunk.length) / bytes);
    }
  }
  await writeFile(target, counted(), { signal }).catch(async (error: unknown) => {
    await rm(target, { force: true });
    throw error;
  });
  return target;
}

function placeOf({ name }: HubFile, folder: string): string {
  return join(folder, basename(name));
}

function sizeOf(files: { bytes: number }[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

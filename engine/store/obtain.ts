import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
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

/** Makes a usable GGUF of `source` in `folder`, and gives its path. After a failure, what stays can be resumed. */
export async function obtain(
  source: HubSource | FolderSource,
  folder: string,
  installation: Installation,
): Promise<string> {
  await mkdir(folder, { recursive: true });
  const judged = <T>(check: Promise<T>): Promise<T> =>
    check.catch(async (error: NodeJS.ErrnoException) => {
      // A fault in the files themselves would only come again. Those of the system have a code.
      if (error.code === undefined) await rm(folder, { recursive: true });
      throw error;
    });

  const path =
    source.kind === "folder"
      ? await judged(convert(source.path, folder, installation))
      : await fromHub(source, folder, installation, judged);
  await judged(ModelFile.check(path));
  return path;
}

/** An unsupported model is refused before its weights are fetched. */
async function fromHub(
  source: HubSource,
  folder: string,
  installation: Installation,
  judged: <T>(check: Promise<T>) => Promise<T>,
): Promise<string> {
  const { environment, signal, onProgress } = installation;
  await using repository = new Repository(source.repository, await hubSettings(environment), signal);
  const files = await repository.list();
  const gguf = chooseGguf(files, source.quantization);
  if (gguf) {
    const path = join(folder, gguf.name);
    let header: Promise<void> | undefined;
    await downloadAll(repository, [gguf], folder, (done) => {
      onProgress("download", done / gguf.bytes);
      if (done >= MAX_HEADER_BYTES) header ??= judged(ModelFile.check(path, gguf.bytes));
      return header;
    });
    return path;
  }

  const names = checkpointFiles(files.map(({ name }) => name));
  const weights = files.filter(({ name }) => names.weights.includes(name));
  const description = files.filter(({ name }) => names.description.includes(name));
  await downloadAll(repository, description, folder, () => {});
  await judged(describeCheckpoint(folder));
  await downloadAll(repository, weights, folder, (done) => onProgress("download", done / sizeOf(weights)));
  return judged(convert(folder, folder, installation));
}

async function downloadAll(
  repository: Repository,
  files: HubFile[],
  folder: string,
  onBytes: (done: number) => void | Promise<void>,
): Promise<void> {
  const present = await Promise.all(files.map(async ({ name }) => ({ bytes: await bytesOnDisk(join(folder, name)) })));
  await requireSpace(folder, sizeOf(files) - sizeOf(present));
  for (const [index, file] of files.entries()) {
    const finished = sizeOf(files.slice(0, index));
    await download(repository, file, join(folder, file.name), (done) => onBytes(finished + done));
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

function sizeOf(files: { bytes: number }[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

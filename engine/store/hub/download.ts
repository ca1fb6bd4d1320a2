import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { HubFile, Repository } from "./hub.ts";
import { retrying, TransientError } from "./retry.ts";

/** How much of a file an earlier try left at `path`. */
export async function bytesOnDisk(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.size ?? 0;
}

/** Completes `file` at `path`. After a failure the part that arrived stays, unless its checksum was wrong. */
export async function download(
  repository: Repository,
  file: HubFile,
  path: string,
  onBytes: (done: number) => void | Promise<void>,
): Promise<void> {
  const inherited = await bytesOnDisk(path);
  let done = inherited;
  const fetchRest = async (): Promise<void> => {
    const { start, chunks } = await repository.read(file, done);
    await using target = await open(path, start === 0 ? "w" : "a");
    done = start;
    for await (const chunk of chunks) {
      await target.appendFile(chunk);
      await onBytes((done += chunk.length));
      if (done > file.bytes) return;
    }
    if (done < file.bytes) throw new TransientError(`${file.name} ended at byte ${done} of ${file.bytes}. Try again`);
  };

  if (done === 0 || done < file.bytes) await retrying(fetchRest, repository.signal, () => done);
  if (await hasChecksum(path, file, repository.signal)) return;
  await rm(path);
  // What was there may have been part of an older revision.
  if (inherited > 0) return download(repository, file, path, onBytes);
  throw new Error(`${file.name} arrived damaged (its checksum is wrong), and was deleted. Try again`);
}

async function hasChecksum(path: string, { checksum, bytes }: HubFile, signal: AbortSignal): Promise<boolean> {
  const hash = checksum.kind === "git" ? createHash("sha1").update(`blob ${bytes}\0`) : createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash, { signal });
  return (hash.read() as Buffer).toString("hex") === checksum.hex;
}

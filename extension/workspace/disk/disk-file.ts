import { constants, type Stats } from "node:fs";
import { access, lstat, readFile } from "node:fs/promises";
import type { Place } from "../place.ts";
import { textOf } from "../text/encoding.ts";
import type { StoredFile } from "../workspace.ts";
import { failure } from "./failure.ts";

const MAX_MEGABYTES = 10;

/** A file as it was found on disk. */
export interface DiskFile extends StoredFile {
  mode: number;
  text: string;
  stats: Stats;
}

export function checkSize(name: string, bytes: number): void {
  if (bytes <= MAX_MEGABYTES * 1e6) return;
  throw new Error(`${name} is too large. Galerne reads and edits files of up to ${MAX_MEGABYTES} MB.`);
}

/** Undefined if there is none. Rejects for all but a text file. */
export async function readDiskFile({ target, name }: Place): Promise<DiskFile | undefined> {
  try {
    const stats = await lstat(target);
    if (!stats.isFile()) throw new Error(`${name} is ${stats.isDirectory() ? "a folder" : "not a plain file"}.`);
    checkSize(name, stats.size);
    const bytes = await readFile(target);
    const text = textOf(bytes);
    if (text.includes("\0")) throw new Error(`${name} is binary. Galerne reads and edits only text.`);
    return { bytes, mode: stats.mode & 0o7777, text, stats };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw failure("read", name, error as Error);
  }
}

export async function checkWritable({ target, name }: Place, { mode }: DiskFile): Promise<void> {
  const isDenied = await access(target, constants.W_OK).catch(() => true);
  // The superuser is denied nothing, but the mode still says what the owner wants.
  if (isDenied || (mode & 0o222) === 0) throw new Error(`${name} is read-only. Make it writable first.`);
}

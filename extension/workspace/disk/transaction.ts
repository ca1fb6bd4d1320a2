import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import { lstat, mkdir, open, rename, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isInside } from "../paths.ts";
import { Collision, type StoredFile } from "../workspace.ts";
import { failure } from "./failure.ts";
import type { Write } from "./write.ts";

/**
 * Makes all of `writes` and then runs `finish`. If any of that fails, the files are put back.
 * Each file is written beside its place and then renamed, so that a kill leaves it either old or new.
 */
export async function transact(writes: Write[], finish?: () => Promise<void>): Promise<void> {
  const staged = new Map<Write, string>();
  const undo: { name: string; run: () => Promise<void> }[] = [];
  const each = async (step: (write: Write) => Promise<void>): Promise<void> => {
    for (const write of writes) {
      await step(write).catch((error: Error) => Promise.reject(failure("write", write.place.name, error)));
    }
  };
  try {
    await each(async (write) => {
      const { place, from, to } = write;
      if (!to) return;
      const made = await mkdir(dirname(place.target), { recursive: true });
      if (made) undo.push({ name: place.name, run: () => removeFolders(made, dirname(place.target)) });
      staged.set(write, await stage(place.target, to, from?.stats));
    });
    await each(async (write) => {
      const { target, name } = write.place;
      await checkUnchanged(write);
      await (write.to ? rename(staged.get(write)!, target) : rm(target));
      undo.push({ name, run: () => putBack(write) });
    });
    await finish?.();
  } catch (error) {
    for (const temporary of staged.values()) await rm(temporary, { force: true }).catch(() => {});
    const stuck: string[] = [];
    for (const { name, run } of undo.reverse()) await run().catch(() => stuck.push(name));
    if (stuck.length === 0) throw error;
    throw new Error(`${(error as Error).message} Nor could ${stuck.join(", ")} be put back.`, { cause: error });
  }
}

/** Gives the path of a temporary file beside `target`, which has the owner in `stats`. */
async function stage(target: string, { bytes, mode }: StoredFile, stats?: Stats): Promise<string> {
  const temporary = join(dirname(target), `.galerne-${randomUUID()}.tmp`);
  try {
    await using file = await open(temporary, "wx", mode);
    await file.writeFile(bytes);
    const own = await file.stat();
    if (stats && (own.uid !== stats.uid || own.gid !== stats.gid)) await file.chown(stats.uid, stats.gid);
    if (mode !== undefined && mode !== (own.mode & 0o7777)) await file.chmod(mode);
    await file.sync();
    return temporary;
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

async function checkUnchanged({ place, from }: Write): Promise<void> {
  const stamp = (stats?: Stats): string => [stats?.ino, stats?.size, stats?.mtimeMs].join();
  if (stamp(await lstat(place.target).catch(() => undefined)) === stamp(from?.stats)) return;
  throw new Collision(`Another program changed ${place.name} during the edit. Try again.`);
}

async function putBack({ place: { target }, from }: Write): Promise<void> {
  await (from ? rename(await stage(target, from, from.stats), target) : rm(target));
}

async function removeFolders(outermost: string, innermost: string): Promise<void> {
  for (let folder = innermost; isInside(outermost, folder); folder = dirname(folder)) await rmdir(folder);
}

// Files that hold a cache while it is written or moved. Each is named after its process, which may be killed meanwhile.
import { randomUUID } from "node:crypto";
import { glob, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** The folders in Galerne's home that get such files. */
export function cacheFolders(home: string): { cacheFolder: string; scratchFolder: string } {
  return { cacheFolder: join(home, "conversations"), scratchFolder: join(home, "scratch") };
}

/** An empty file that only this user can read. Disposing removes it, unless it has been renamed. */
export async function scratchFile(folder: string): Promise<{ path: string } & AsyncDisposable> {
  const path = join(folder, `${process.pid}-${randomUUID()}.partial`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(path, "", { mode: 0o600, flag: "wx" });
  return { path, [Symbol.asyncDispose]: () => rm(path, { force: true }) };
}

/** Removes those whose process has ended. Engines of other builds may be at work in the same folder. */
export async function removeAbandoned(folder: string): Promise<void> {
  for await (const name of glob("[1-9]*-*.partial", { cwd: folder })) {
    if (!isRunning(parseInt(name))) await rm(join(folder, name), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

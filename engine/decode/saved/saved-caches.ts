import { hash, randomUUID } from "node:crypto";
import { glob, mkdir, readdir, rename, rm, stat, statfs, utimes } from "node:fs/promises";
import { join } from "node:path";
import { explain } from "../../explain.ts";
import { scratchFile } from "../../scratch.ts";
import { sharedLength } from "../prefix-cache.ts";
import { ownerOf, readContents, seal, verify, type Contents } from "./cache-file.ts";

const MOST_BYTES = 16e9;
/** Each new conversation reads the tokens of all its model's files. */
const MOST_FILES = 64;

export interface SavedCache extends Contents {
  path: string;
}

export interface SavedCachesOptions {
  /** All models share it, and its cap. */
  folder: string;
  /** The model, the device and whatever else decides what a device writes. */
  identity: unknown;
  /** About how much a device writes for so many tokens. */
  bytesFor(tokens: number): number;
  mostBytes?: number;
}

/** Removes a conversation's files, whichever models wrote them. */
export async function removeSaved(folder: string, conversation: string): Promise<void> {
  for await (const name of glob(`*-${tagOf(conversation)}-*.cache`, { cwd: folder })) {
    await rm(join(folder, name), { force: true });
  }
}

function tagOf(conversation: string): string {
  return hash("sha256", conversation).slice(0, 16);
}

/** One model's conversations on disk. A file never changes once it has its name, and the least recently used go first. */
export class SavedCaches {
  private readonly owner: Buffer;
  private readonly prefix: string;

  constructor(private readonly options: SavedCachesOptions) {
    this.owner = ownerOf(options.identity);
    this.prefix = this.owner.toString("hex", 0, 8);
  }

  /** The sound file that shares the most with `prompt`, of those that are `useful`. */
  async best(
    prompt: readonly number[],
    useful: (shared: number, length: number) => boolean,
  ): Promise<SavedCache | undefined> {
    const matches = (await this.list())
      .map((file) => ({ file, shared: sharedLength(file.tokens, prompt) }))
      .filter(
        ({ file: { tokens, canBeCut }, shared }) =>
          (canBeCut || shared === tokens.length) && useful(shared, tokens.length),
      );
    for (const { file } of matches.sort((a, b) => b.shared - a.shared)) {
      try {
        await verify(file.path);
        await utimes(file.path, new Date(), new Date());
        return file;
      } catch (error) {
        await this.discard(file.path, error);
      }
    }
  }

  /** `write` fills a file with the device's part. The earlier turns of the same conversation are removed. */
  async add(contents: Contents, write: (path: string) => Promise<void>, conversation: string = ""): Promise<void> {
    const earlier = (await this.list()).filter(({ tokens }) => sharedLength(tokens, contents.tokens) === tokens.length);
    if (earlier.some(({ tokens }) => tokens.length === contents.tokens.length)) return;
    const { length } = contents.tokens;
    await this.makeRoom(this.options.bytesFor(length) + 4 * length, new Set(earlier.map(({ path }) => path)));

    const { folder } = this.options;
    await using partial = await scratchFile(folder);
    await write(partial.path);
    await seal(partial.path, this.owner, contents);
    await rename(partial.path, join(folder, `${this.prefix}-${tagOf(conversation)}-${randomUUID()}.cache`));
    for (const { path } of earlier) await rm(path, { force: true });
  }

  async discard(path: string, cause: unknown): Promise<undefined> {
    console.error(explain(`Discarding ${path}`, cause).message);
    await rm(path, { force: true }).catch(console.error);
  }

  private async list(): Promise<SavedCache[]> {
    const { folder } = this.options;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const names = (await readdir(folder)).filter((name) => name.startsWith(this.prefix) && name.endsWith(".cache"));
    const files = await Array.fromAsync(names, (name) => {
      const path = join(folder, name);
      return readContents(path, this.owner).then(
        (contents) => ({ path, ...contents }),
        (error) => this.discard(path, error),
      );
    });
    return files.filter((file) => file !== undefined);
  }

  /** Counts every file, so those of old versions and those that a crash left half written go in time too. */
  private async makeRoom(bytes: number, superseded: Set<string>): Promise<void> {
    const { folder, mostBytes = MOST_BYTES } = this.options;
    const paths = (await readdir(folder)).map((name) => join(folder, name));
    const files = await Array.fromAsync(paths, async (path) => ({ path, ...(await stat(path)) }));
    let total = files.reduce((sum, { size }) => sum + size, 0);
    const { bavail, bsize } = await statfs(folder);
    const cap = Math.min(mostBytes, (total + bavail * bsize) / 2);
    if (bytes > cap)
      throw new Error(`its ${Math.ceil(bytes / 1e6)} MB are more than the cap of ${Math.floor(cap / 1e6)}`);

    files.sort((a, b) => Number(superseded.has(b.path)) - Number(superseded.has(a.path)) || a.mtimeMs - b.mtimeMs);
    while (total + bytes > cap || files.length >= MOST_FILES) {
      const { path, size } = files.shift()!;
      await rm(path, { force: true });
      total -= size;
    }
  }
}

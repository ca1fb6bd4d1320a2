import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { explain } from "../explain.ts";
import { withLock } from "./lock.ts";
import { obtain, type Installation } from "./obtain.ts";
import { resolveSource, type FolderSource, type HubSource, type Source } from "./source.ts";

const MODEL = "model.gguf";
const MANIFEST = "manifest.json";
const manifest = z.object({ version: z.literal(1), name: z.string(), fingerprint: z.string().optional() });

export interface StoredModel {
  name: string;
  path: string;
  bytes: number;
}

/**
 * The user's models. One is put together under `incoming/`, and reaches `models/` by a rename once it is whole and
 * known to be usable. So `models/` never holds a broken file, whenever the process dies.
 */
export class Store {
  constructor(private readonly home: string) {}

  async list(): Promise<StoredModel[]> {
    const keys = await readdir(join(this.home, "models")).catch(() => []);
    const entries = await Promise.all(keys.sort().map((key) => this.read(key)));
    return entries.flatMap((entry) => entry?.model ?? []);
  }

  /** The GGUF file of `model`, which must be installed unless it is a file itself. */
  async locate(model: string): Promise<string> {
    try {
      const path = await this.find(await resolveSource(model));
      if (path === undefined) throw new Error(`it is not installed. Run "Galerne: Choose Model" or "galerne pull"`);
      return path;
    } catch (error) {
      throw explain(`Cannot use ${model}`, error);
    }
  }

  /** Downloads or converts `model`, unless that is done, and gives its GGUF file. */
  async install(model: string, installation: Installation): Promise<string> {
    try {
      const source = await resolveSource(model);
      if (source.kind === "file") return source.path;
      return (await this.find(source)) ?? (await this.add(source, installation));
    } catch (error) {
      throw explain(`Cannot get ${model}`, error);
    }
  }

  private async add(source: HubSource | FolderSource, installation: Installation): Promise<string> {
    const [incoming, destination] = [join(this.home, "incoming", source.key), join(this.home, "models", source.key)];
    await mkdir(dirname(incoming), { recursive: true });
    await withLock(incoming, installation.signal, async () => {
      // Another window may have installed it meanwhile.
      if (await this.find(source)) return;
      const path = await obtain(source, incoming, installation);
      await flush(path);
      await remove(destination);
      await mkdir(destination, { recursive: true });
      const contents: z.infer<typeof manifest> = { version: 1, name: source.name, fingerprint: source.fingerprint };
      await writeFile(join(destination, MANIFEST), JSON.stringify(contents), { flush: true });
      await rename(path, join(destination, MODEL));
      await remove(incoming);
    });
    return join(destination, MODEL);
  }

  private async find(source: Source): Promise<string | undefined> {
    if (source.kind === "file") return source.path;
    const entry = await this.read(source.key);
    return entry?.fingerprint === source.fingerprint ? entry?.model.path : undefined;
  }

  /** Undefined also for a folder that the user has emptied by hand, which the next installation replaces. */
  private async read(key: string): Promise<{ model: StoredModel; fingerprint?: string } | undefined> {
    const [folder, path] = [join(this.home, "models", key), join(this.home, "models", key, MODEL)];
    try {
      const { name, fingerprint } = manifest.parse(JSON.parse(await readFile(join(folder, MANIFEST), "utf8")));
      return { model: { name, path, bytes: (await stat(path)).size }, fingerprint };
    } catch {
      return undefined;
    }
  }
}

/** So that the file outlasts a power cut. */
async function flush(path: string): Promise<void> {
  await using file = await open(path, "r+");
  await file.sync();
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}

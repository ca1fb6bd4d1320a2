import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { explain } from "../explain.ts";
import { withLock } from "./lock.ts";
import { ModelFile } from "./model-file.ts";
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
    const [incoming, models] = [join(this.home, "incoming"), join(this.home, "models")];
    await Promise.all([incoming, models].map((folder) => mkdir(folder, { recursive: true })));
    const [downloads, staged] = [join(incoming, source.key), join(incoming, `${source.key}.staged`)];
    const destination = join(models, source.key);

    await withLock(downloads, installation.signal, async () => {
      // Another window may have installed it meanwhile.
      if (await this.find(source)) return;
      await remove(staged);
      await mkdir(staged);
      try {
        await obtain(source, downloads, join(staged, MODEL), installation);
        await remove(downloads);
        await seal(staged, source);
        await remove(destination);
        await rename(staged, destination);
      } finally {
        await remove(staged);
      }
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

/** Checks a staged model, and makes sure that it outlasts a power cut. */
async function seal(folder: string, { name, fingerprint }: HubSource | FolderSource): Promise<void> {
  // The caller names the model in the error.
  await ModelFile.open(join(folder, MODEL)).catch((error: Error) => Promise.reject(error.cause as Error));
  await using model = await open(join(folder, MODEL), "r+");
  await model.sync();
  const contents: z.infer<typeof manifest> = { version: 1, name, fingerprint };
  await writeFile(join(folder, MANIFEST), JSON.stringify(contents), { flush: true });
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}

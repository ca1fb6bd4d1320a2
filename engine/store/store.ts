import { mkdir, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { explain } from "../explain.ts";
import { withLock } from "./lock.ts";
import { obtain, type Installation } from "./obtain.ts";
import type { OtherTools, Runner } from "./other-tools/other-tools.ts";
import { hubSource, resolveSource, storeKey, type FolderSource, type HubSource, type Source } from "./source.ts";
import { readModel, removeFolder, writeModel, type StoredModel } from "./stored-model.ts";

const NOT_HELD = `no such file was found in that tool's folder, or only a part of it. Choose one that "galerne models" lists`;
/** A lock that is held for longer than this is an installation's. */
const LOCK_PATIENCE_MS = 2000;

/**
 * The user's models. One is put together under `incoming/`, and reaches `models/` by a rename once it is whole and
 * known to be usable. So `models/` never holds a broken file, whenever the process dies.
 */
export class Store {
  /** What `otherTools` hold is used in place, and never written to. */
  constructor(
    private readonly home: string,
    private readonly otherTools?: OtherTools,
  ) {}

  /** Those in the store itself. */
  async list(): Promise<StoredModel[]> {
    const keys = await readdir(join(this.home, "models")).catch(() => []);
    const models = await Promise.all(keys.sort().map((key) => readModel(this.folder(key))));
    // The catalogue may have gained a repository since that was installed.
    return models.flatMap((model) => (model ? { ...model, name: hubSource(model.name)?.name ?? model.name } : []));
  }

  /** The GGUF file of `model`, which must be installed unless it is a file itself. */
  async locate(model: string, runner: Runner = "gpu"): Promise<string> {
    try {
      const source = await resolveSource(model);
      const path = await this.find(source, runner);
      if (path !== undefined) return path;
      throw new Error(
        source.kind === "held" ? NOT_HELD : `it is not installed. Run "Galerne: Choose Model" or "galerne pull"`,
      );
    } catch (error) {
      throw explain(`Cannot use ${model}`, error);
    }
  }

  /** Downloads or converts `model`, unless it is here already, and gives its GGUF file. */
  async install(model: string, installation: Installation, runner: Runner = "gpu"): Promise<string> {
    try {
      const source = await resolveSource(model);
      const path = await this.find(source, runner);
      if (path !== undefined) return path;
      if (source.kind === "hub" || source.kind === "folder") return await this.add(source, installation);
      throw new Error(NOT_HELD);
    } catch (error) {
      throw explain(`Cannot get ${model}`, error);
    }
  }

  /** Deletes `model` and any unfinished download of it. `without` runs that while nothing uses the model's file. */
  async remove(model: string, without: (path: string, action: () => Promise<void>) => Promise<void>): Promise<void> {
    try {
      const keys = await this.keysToRemove(model);
      for (const key of keys) {
        await this.locked(key, AbortSignal.timeout(LOCK_PATIENCE_MS), async (incoming) => {
          const stored = await readModel(this.folder(key));
          const remove = (): Promise<void> => removeFolder(this.folder(key));
          await (stored ? without(stored.path, remove) : remove());
          await removeFolder(incoming);
        });
      }
    } catch (error) {
      const isLocked = ((error as Error).cause as Error | undefined)?.name === "TimeoutError";
      throw explain(`Cannot remove ${model}`, isLocked ? new Error("it is being installed. Cancel that first") : error);
    }
  }

  private async keysToRemove(model: string): Promise<string[]> {
    const keysIn = (folder: string): Promise<string[]> => readdir(join(this.home, folder)).catch(() => []);
    const [stored, incoming] = [await keysIn("models"), await keysIn("incoming")];
    // By its listed name first, since the folder that a model was converted from may be gone.
    for (const key of stored) if ((await readModel(this.folder(key)))?.name === model) return [key];

    const source = await resolveSource(model);
    const keys = keysOf(source).filter((key) => stored.includes(key) || incoming.includes(key));
    if (keys.length > 0) return keys;
    const path = await this.find(source, "gpu");
    if (path === undefined) throw new Error(`it is not installed. "galerne models" lists those that are`);
    throw new Error(`Galerne only uses ${path} in place. Remove it yourself, or with the tool that put it there`);
  }

  private async add(source: HubSource | FolderSource, installation: Installation): Promise<string> {
    return this.locked(source.key, installation.signal, async (incoming) => {
      // Another window may have installed it meanwhile.
      if ((await this.stored(source)) === undefined) {
        await writeModel(this.folder(source.key), source, await obtain(source, incoming, installation));
        await removeFolder(incoming);
      }
      return (await this.stored(source))!;
    });
  }

  private async find(source: Source, runner: Runner): Promise<string | undefined> {
    if (source.kind === "file") return source.path;
    if (source.kind === "folder") return this.stored(source);
    const own = source.kind === "hub" ? await this.stored(source) : undefined;
    return own ?? this.otherTools?.locate(source, runner);
  }

  private async stored(source: HubSource | FolderSource): Promise<string | undefined> {
    for (const key of keysOf(source)) {
      const model = await readModel(this.folder(key));
      if (model && model.fingerprint === source.fingerprint) return model.path;
    }
  }

  private async locked<T>(key: string, signal: AbortSignal, action: (incoming: string) => Promise<T>): Promise<T> {
    const incoming = join(this.home, "incoming", key);
    await mkdir(dirname(incoming), { recursive: true });
    return withLock(incoming, signal, () => action(incoming));
  }

  private folder(key: string): string {
    return join(this.home, "models", key);
  }
}

/** A repository that was installed before the catalogue listed it has no quantization in its key. */
function keysOf(source: Source): string[] {
  if (source.kind === "hub" && source.entry?.quantization) return [source.key, storeKey(source.repository)];
  return "key" in source ? [source.key] : [];
}

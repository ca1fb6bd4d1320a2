import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { whyExcluded } from "../../workspace/exclusion.ts";
import { followed, isInside, rootHolding } from "../../workspace/paths.ts";
import { isInForeignFolder } from "../../workspace/walk.ts";

/** The workspace's folders, and which files may be shown to a model. */
export class Roots {
  private readonly verdicts = new Map<string, Promise<boolean>>();

  private constructor(
    readonly folders: string[],
    private readonly targets: string[],
  ) {}

  static readonly NONE = new Roots([], []);

  static async of(roots: string[]): Promise<Roots> {
    const folders = [...new Set(roots.map((root) => resolve(root)))];
    return new Roots(folders, await Promise.all(folders.map(followed)));
  }

  /** The name under which the index knows a file that is reached through links. Undefined outside the roots. */
  async indexedPath(path: string): Promise<string | undefined> {
    if (!isAbsolute(path)) return undefined;
    const target = await followed(path);
    const index = this.targets.findIndex((root) => isInside(root, target));
    if (index >= 0) return join(this.folders[index]!, relative(this.targets[index]!, target));
    return target === path && rootHolding(this.folders, path) ? path : undefined;
  }

  admits(path: string): Promise<boolean> {
    if (!this.verdicts.has(path)) this.verdicts.set(path, this.judge(path));
    return this.verdicts.get(path)!;
  }

  /** After a change on disk, which may be to a rule or a link. */
  forgetVerdicts(): void {
    this.verdicts.clear();
  }

  private async judge(path: string): Promise<boolean> {
    // A tab outlives its file, which may have been a link to a secret.
    if (isAbsolute(path) && !existsSync(path)) return false;
    const indexed = await this.indexedPath(path);
    const isLinkOut = indexed === undefined && rootHolding(this.folders, path) !== undefined;
    if (isLinkOut) return false;
    for (const name of new Set([path, indexed ?? path])) {
      const root = rootHolding(this.folders, name);
      if ((root && isInForeignFolder(root, name)) || (await whyExcluded(name, root))) return false;
    }
    return true;
  }
}

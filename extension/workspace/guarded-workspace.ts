import pLimit from "p-limit";
import { nameIn, pathIn } from "./names.ts";
import { admit, confine, type Place } from "./place.ts";
import { rebase } from "./rebase.ts";
import type { Change, Workspace } from "./workspace.ts";

/** A change whose `before` is the text of `file`. */
export interface Edit<File> {
  place: Place;
  file: File;
  change: Change;
}

/** The rules that hold for every workspace. A subclass says where texts are kept. */
export abstract class GuardedWorkspace<File extends { text: string } | undefined> implements Workspace {
  abstract readonly roots: readonly string[];
  private readonly inTurn = pLimit(1);

  async resolve(name: string): Promise<string> {
    return (await confine(this.roots, await pathIn(this.roots, name))).path;
  }

  nameOf(path: string): string {
    return nameIn(this.roots, path);
  }

  async read(path: string): Promise<string | undefined> {
    return (await this.load(await this.placeOf(path), "read"))?.text;
  }

  apply(changes: readonly Change[]): Promise<Change[]> {
    return this.inTurn(async () => {
      const edits = new Map<string, Edit<File>>();
      for (const change of changes) {
        const place = await this.placeOf(change.path);
        if (edits.has(place.target)) throw new Error(`The edit names ${place.name} twice. Join the two changes.`);
        const file = await this.load(place, "edit");
        edits.set(place.target, { place, file, change: rebase(place.name, change, file?.text) });
      }
      const stored = await this.commit([...edits.values()].filter(({ change }) => change.before !== change.after));
      return [...edits.values()].map(({ change }) => ({ ...change, stored: stored.get(change.path) }));
    });
  }

  /** Checked at each use, since a link or an ignore rule may have changed since `resolve`. */
  protected async placeOf(path: string, mayBeOutside: boolean = false): Promise<Place> {
    const place = await confine(this.roots, path, mayBeOutside);
    await admit(this.roots, place);
    return place;
  }

  protected abstract load(place: Place, purpose: "read" | "edit"): Promise<File>;

  /** Makes all of `edits` or none. Gives what it wrote to disk, by path. */
  protected abstract commit(edits: Edit<File>[]): Promise<Map<string, Change["stored"]>>;
}

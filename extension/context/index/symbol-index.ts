import { basename, dirname, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { familyOf, languageOf } from "../syntax/languages.ts";
import { hashOf } from "../text/words.ts";
import { COMMON, Postings } from "./postings.ts";
import type { Profile } from "./profile.ts";
import type { Summary } from "./summary.ts";

export interface IndexedFile {
  path: string;
  family: string;
  stamp: string;
  /** Packed. */
  outline: string;
  profile: Profile;
}

/** A file's name up to its first dot. */
export function stemOf(path: string): string {
  return basename(path).split(".")[0]!;
}

/** Which files define and mention which names. It holds neither texts nor trees. */
export class SymbolIndex {
  /** A changed file gets a new number, so that nothing need be remembered to take its old words out. */
  private readonly files: (IndexedFile | undefined)[] = [];
  private readonly folders = new Map<string, Map<string, number>>();
  private readonly mentions = new Postings();
  private readonly definitions = new Postings();
  /** By the file's stem and by its folder's name, either of which an import may end in. */
  private readonly modules = new Postings();
  private removedSinceSweep = 0;
  size = 0;
  /** Rises with each change. */
  version = 0;

  set(path: string, { stamp, words, defined, outline, profile }: Summary): void {
    this.delete(path);
    const number = this.files.push({ path, family: familyOf(path, languageOf(path)), stamp, outline, profile }) - 1;
    const folder = dirname(path);
    this.folders.set(folder, (this.folders.get(folder) ?? new Map<string, number>()).set(path, number));
    this.size++;
    this.version++;
    for (const word of words) this.mentions.add(word, number);
    for (const name of defined) this.definitions.add(name, number);
    for (const name of new Set([stemOf(path), basename(folder)])) this.modules.add(hashOf(name), number);
  }

  delete(path: string): void {
    const siblings = this.folders.get(dirname(path));
    const number = siblings?.get(path);
    if (!siblings || number === undefined) return;
    this.files[number] = undefined;
    siblings.delete(path);
    if (siblings.size === 0) this.folders.delete(dirname(path));
    this.size--;
    this.version++;
    this.removedSinceSweep++;
  }

  get(path: string): IndexedFile | undefined {
    return this.files[this.folders.get(dirname(path))?.get(path) ?? -1];
  }

  all(): IndexedFile[] {
    return this.files.filter((file) => file !== undefined);
  }

  inFolder(folder: string): IndexedFile[] {
    return this.live([...(this.folders.get(folder)?.values() ?? [])]);
  }

  /** The paths at or below `start`, or all of them. */
  paths(start?: string): string[] {
    if (start !== undefined && this.get(start)) return [start];
    const isBelow = (folder: string): boolean =>
      start === undefined || folder === start || folder.startsWith(start + sep);
    return [...this.folders].flatMap(([folder, files]) => (isBelow(folder) ? [...files.keys()] : []));
  }

  /** At most `COMMON` files, as with the next two. */
  mentioning(word: number): IndexedFile[] {
    return this.live(this.mentions.get(word));
  }

  defining(name: string): IndexedFile[] {
    return this.live(this.definitions.get(hashOf(name)));
  }

  named(module: string): IndexedFile[] {
    return this.live(this.modules.get(hashOf(module)));
  }

  /** Inverse document frequency: near 1 for a word in one file, and near 0 for a word in all. */
  rarity(word: number): number {
    const all = Math.min(this.size, COMMON) + 2;
    const holders = this.mentions.get(word).reduce((count, file) => count + (this.files[file] ? 1 : 0), 0);
    return Math.log(1 + all / Math.max(1, holders) / 2) / Math.log(1 + all / 2);
  }

  /** Frees what removed files left behind, once that is worth a pass over all words. */
  async sweep(): Promise<void> {
    if (this.removedSinceSweep < Math.max(100, this.size / 10)) return;
    this.removedSinceSweep = 0;
    for (const postings of [this.mentions, this.definitions, this.modules]) {
      const steps = postings.keepOnly((file) => this.files[file] !== undefined);
      while (!steps.next().done) await setImmediate();
    }
  }

  private live(numbers: readonly number[]): IndexedFile[] {
    return numbers.map((number) => this.files[number]).filter((file) => file !== undefined);
  }
}

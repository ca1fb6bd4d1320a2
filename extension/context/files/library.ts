import { isAbsolute } from "node:path";
import type { IndexedFile, SymbolIndex } from "../index/symbol-index.ts";
import { languageOf } from "../syntax/languages.ts";
import { unpackOutline, type Entry } from "../syntax/outline.ts";
import { readLines, stampOf } from "./disk.ts";
import type { Document } from "./document.ts";
import { Roots } from "./roots.ts";
import { SourceFile } from "./source-file.ts";

const CACHED_LINES = 150_000;

class SavedFile extends SourceFile {
  private entries?: Entry[];

  constructor(
    readonly indexed: IndexedFile,
    lines: string[],
  ) {
    super(indexed.path, languageOf(indexed.path), lines);
  }

  outline(): Entry[] {
    return (this.entries ??= unpackOutline(this.indexed.outline));
  }
}

/** The one way to a file's text: the editor's if it is open, and else the disk's if the index holds it. */
export class Library {
  roots = Roots.NONE;
  /** By the editor's path, the one used last at the end. */
  private readonly documents = new Map<string, Document>();
  /** The editor's path for each open file that the index knows by another. */
  private readonly aliases = new Map<string, string>();
  private readonly cache = new Map<string, SavedFile>();
  private cachedLines = 0;

  constructor(
    readonly index: SymbolIndex,
    /** Told of a file that changed on disk without a word from the editor. */
    private readonly onOutdated: (path: string) => void,
  ) {}

  async setRoots(roots: Roots): Promise<void> {
    this.roots = roots;
    this.aliases.clear();
    for (const path of this.documents.keys()) await this.learnAlias(path);
  }

  async open(document: Document): Promise<void> {
    this.close(document.path);
    this.documents.set(document.path, document);
    await this.learnAlias(document.path);
  }

  close(path: string): void {
    this.documents.get(path)?.close();
    this.documents.delete(path);
    for (const [indexed, alias] of this.aliases) if (alias === path) this.aliases.delete(indexed);
  }

  /** An open text, which becomes the one used last. */
  use(path: string): Document | undefined {
    const document = this.documents.get(path);
    if (!document) return undefined;
    this.documents.delete(path);
    this.documents.set(path, document);
    return document.isUsable ? document : undefined;
  }

  /** The one used last comes first. A text without a file has no name to be judged by, and is left out. */
  tabs(): Document[] {
    return [...this.documents.values()].filter(({ path, isUsable }) => isUsable && isAbsolute(path)).reverse();
  }

  /** The open text of a file that the editor or the index knows by `path`. */
  opened(path: string): Document | undefined {
    return this.documents.get(path) ?? this.documents.get(this.aliases.get(path) ?? path);
  }

  get(path: string): SourceFile | undefined {
    const document = this.opened(path);
    if (document) return document.isUsable ? document : undefined;
    const indexed = this.index.get(path);
    if (!indexed) return undefined;
    if (stampOf(path) === indexed.stamp) return this.read(indexed);
    this.onOutdated(path);
    return undefined;
  }

  private read(indexed: IndexedFile): SavedFile | undefined {
    let file = this.cache.get(indexed.path);
    this.evict(indexed.path);
    if (file?.indexed !== indexed) {
      const read = readLines(indexed.path);
      if (typeof read === "string" || read.stamp !== indexed.stamp) return undefined;
      file = new SavedFile(indexed, read.lines);
    }
    for (const oldest of this.cache.keys()) {
      if (this.cachedLines <= CACHED_LINES) break;
      this.evict(oldest);
    }
    this.cache.set(file.path, file);
    this.cachedLines += file.lines.length;
    return file;
  }

  private evict(path: string): void {
    this.cachedLines -= this.cache.get(path)?.lines.length ?? 0;
    this.cache.delete(path);
  }

  private async learnAlias(path: string): Promise<void> {
    const indexed = await this.roots.indexedPath(path);
    if (indexed !== undefined && indexed !== path) this.aliases.set(indexed, path);
  }
}

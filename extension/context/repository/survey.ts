import { setImmediate } from "node:timers/promises";
import type { Library } from "../files/library.ts";
import type { Roots } from "../files/roots.ts";
import type { SourceFile } from "../files/source-file.ts";
import { profileOf, type Profile } from "../index/profile.ts";
import type { IndexedFile } from "../index/symbol-index.ts";
import { packTerms, type PackedTerms } from "../text/terms.ts";
import { Graph } from "./graph.ts";
import { nameBelow, roleOf, type Role } from "./standing.ts";

const FILES_PER_TURN = 100;

export interface Surveyed extends Profile {
  /** Its place among the survey's files. */
  number: number;
  path: string;
  /** From its root on. */
  name: string;
  family: string;
  role: Role;
  /** Of its path, and of the names that it defines. */
  titles: { path: PackedTerms; names: PackedTerms };
}

/** One state of the index, in an order that does not depend on how that state came about. */
export class Survey {
  readonly graph = new Graph();
  /** A large repository takes seconds, and other calls are answered meanwhile. */
  readonly ready: Promise<void>;
  private readonly saved: Surveyed[] = [];
  private readonly made: { version: number; roots: Roots };

  /** What `earlier` knows of a file that has not changed is not worked out again. */
  constructor(
    private readonly library: Library,
    earlier: Survey | undefined,
  ) {
    this.made = { version: library.index.version, roots: library.roots };
    const files = library.index.all().sort((a, b) => (a.path < b.path ? -1 : 1));
    const known = earlier?.made.roots === library.roots ? earlier.saved : [];
    this.ready = this.build(files, new Map(known.map((file) => [file.terms, file])));
  }

  isCurrent(): boolean {
    return this.made.version === this.library.index.version && this.made.roots === this.library.roots;
  }

  /** With what is typed but not saved. */
  files(): Surveyed[] {
    return this.saved.map((file) => {
      const document = this.library.opened(file.path);
      if (!document?.isUsable) return file;
      const profile = profileOf(document.lines.join("\n"), document.outline());
      return { ...file, ...profile, titles: { ...file.titles, names: packTerms(profile.names) } };
    });
  }

  /** The rules are asked again, since one may be newer than the index. */
  admits({ path }: Surveyed): Promise<boolean> {
    return this.library.roots.admits(path);
  }

  async read(file: Surveyed): Promise<SourceFile | undefined> {
    const source = (await this.admits(file)) ? this.library.get(file.path) : undefined;
    return source && (await this.library.roots.admits(source.path)) ? source : undefined;
  }

  private async build(files: IndexedFile[], known: Map<PackedTerms, Surveyed>): Promise<void> {
    for (const [number, file] of files.entries()) {
      this.saved.push({ ...(known.get(file.profile.terms) ?? describe(file, this.made.roots)), number });
      this.graph.define(this.saved[number]!);
      if (number % FILES_PER_TURN === 0) await setImmediate();
    }
    for (const file of this.saved) {
      this.graph.link(file);
      if (file.number % FILES_PER_TURN === 0) await setImmediate();
    }
  }
}

function describe({ path, family, profile }: IndexedFile, roots: Roots): Omit<Surveyed, "number"> {
  const name = nameBelow(roots, path);
  const titles = { path: packTerms(name), names: packTerms(profile.names) };
  return { path, name, family, role: roleOf(name), titles, ...profile };
}

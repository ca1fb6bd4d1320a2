import type { Library } from "../files/library.ts";
import type { SourceFile } from "../files/source-file.ts";
import { profileOf, type Profile } from "../index/profile.ts";
import { packTerms, type PackedTerms } from "../text/terms.ts";
import { Graph } from "./graph.ts";
import { nameBelow, roleOf, type Role } from "./standing.ts";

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
  readonly graph: Graph;
  private readonly saved: Surveyed[];
  private readonly made: { version: number; roots: unknown };

  constructor(private readonly library: Library) {
    const { index, roots } = library;
    this.made = { version: index.version, roots };
    this.saved = index
      .all()
      .sort((a, b) => (a.path < b.path ? -1 : 1))
      .map(({ path, family, profile }, number) => {
        const name = nameBelow(roots, path);
        const titles = { path: packTerms(name), names: packTerms(profile.names) };
        return { ...profile, number, path, name, family, role: roleOf(name), titles };
      });
    this.graph = new Graph(this.saved);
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
}

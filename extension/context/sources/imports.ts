import { trailingWord } from "../text/words.ts";
import type { Candidate, Scene } from "./candidate.ts";
import type { Imported } from "./imported.ts";
import { definitionsOf, headerOf, outermost, signatureLines } from "./signatures.ts";

const MOST_IMPORTS = 12;
const FILES_PER_PACKAGE = 3;
const NAMES_PER_MODULE = 10;

/** The outlines of what this file imports: first what is being typed, then what is used nearby. */
export function* imports({ library, imported, names, typed }: Scene): Generator<Candidate> {
  const begun = trailingWord(typed);
  const isBegun = (name: string): boolean => begun.length > 1 && name.startsWith(begun);
  const worth = ({ local }: Imported): number => (isBegun(local) ? 2 : (names.get(local) ?? 0));

  for (const { paths, name } of imported.toSorted((a, b) => worth(b) - worth(a)).slice(0, MOST_IMPORTS)) {
    for (const path of paths.toSorted().slice(0, FILES_PER_PACKAGE)) {
      const file = library.get(path);
      if (!file) continue;
      if (name !== undefined) {
        for (const entry of definitionsOf(file, name).slice(0, 2))
          yield { file, lines: signatureLines(file, entry, names) };
        continue;
      }
      const exported = new Set(
        file
          .outline()
          .filter(({ kind }) => kind === "export")
          .map((entry) => entry.name),
      );
      const offered = outermost(file.outline())
        .filter((entry) => !entry.name.startsWith("_") && (exported.size === 0 || exported.has(entry.name)))
        .sort((a, b) => Number(isBegun(b.name)) - Number(isBegun(a.name)))
        .slice(0, NAMES_PER_MODULE);
      const lines = offered.flatMap((entry) => (entry.kind === "function" ? headerOf(file, entry) : [entry.line]));
      yield { file, lines: [...new Set(lines)].sort((a, b) => a - b) };
    }
  }
}

import type { SourceFile } from "../files/source-file.ts";
import { best, nearness } from "../index/nearness.ts";
import { isDefinition } from "../syntax/outline.ts";
import { hashOf } from "../text/words.ts";
import type { Candidate, Scene } from "./candidate.ts";
import { definitionsOf, signatureLines } from "./signatures.ts";

const MOST_NAMES = 40;
const MOST_DEFINITIONS = 12;
const LEAST_SCORE = 0.04;
const TABS_SEARCHED = 8;

/** The signatures of the names near the cursor, each from the file that most likely defines it. */
export function* definitions({ document, library, imported, names, shown }: Scene): Generator<Candidate> {
  const importedPaths = new Set(imported.flatMap(({ paths }) => paths));
  const tabs = library.tabs().filter((tab) => tab !== document && tab.family === document.family);
  const open = [document, ...tabs.slice(0, TABS_SEARCHED)].map((file) => ({
    file,
    defined: new Set(
      file
        .outline()
        .filter((entry) => isDefinition(entry) && names.has(entry.name))
        .map(({ name }) => name),
    ),
  }));

  const choices = [...names].slice(0, MOST_NAMES).flatMap(([local, weight]) => {
    const taken = imported.find((entry) => entry.local === local && entry.name !== undefined);
    const name = taken?.name ?? local;
    const paths = new Set([
      ...(taken?.paths ?? []),
      ...open.filter(({ defined }) => defined.has(name)).map(({ file }) => file.path),
      ...library.index
        .defining(name)
        .filter(({ family }) => family === document.family)
        .map(({ path }) => path),
    ]);
    // Where nothing ties the name to a file, each rival and each other use makes the guess worse.
    const guess = (0.3 + 0.7 * library.index.rarity(hashOf(name))) / Math.sqrt(paths.size);
    const trust = ({ path }: { path: string }): number => {
      if (taken?.paths.includes(path)) return 1;
      if (path === document.path) return 0.9;
      return importedPaths.has(path) ? 0.8 : 0.7 * guess * nearness(path, document.path);
    };
    const homes = best(
      [...paths].map((path) => ({ path })),
      3,
      trust,
    );
    return homes.length === 0 ? [] : [{ path: homes[0]!.path, name, homes, score: weight * trust(homes[0]!) }];
  });

  for (const { name, homes, score } of best(choices, MOST_DEFINITIONS, (choice) => choice.score)) {
    if (score < LEAST_SCORE) return;
    // The likeliest file may only pass the name on.
    const file = homes
      .values()
      .map(({ path }) => library.get(path))
      .find((file): file is SourceFile => file !== undefined && definitionsOf(file, name).length > 0);
    if (!file) continue;
    const entries = definitionsOf(file, name).slice(0, 2);
    if (file === document && entries.some(({ line }) => line >= shown.first && line <= shown.last)) continue;
    for (const entry of entries) yield { file, lines: signatureLines(file, entry, names) };
  }
}

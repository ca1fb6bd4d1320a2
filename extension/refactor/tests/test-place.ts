import { posix } from "node:path";
import { familyOf, languageOf } from "../../context/syntax/languages.ts";
import { asTest, defaultFor, nameOf, partsOf, TEST_FOLDER, TEST_NAME } from "./conventions.ts";

export interface TestPlace {
  path: string;
  /** Another test, whose style a new file should follow. */
  sample?: string;
}

/** Where the tests of `source` are, or belong. All paths are relative to one root, with slashes. */
export function testPlaceFor(source: string, files: readonly string[]): TestPlace {
  const family = familyOf(source, languageOf(source));
  // Rust keeps unit tests with the code, and a test's helpers are tested where they are.
  if (family === "rust" || TEST_NAME.test(nameOf(source))) return { path: source };
  const kin = files.filter((path) => familyOf(path, languageOf(path)) === family);
  const tests = kin.flatMap((path) => asTest(path) ?? []);
  const sources = Map.groupBy(new Set([source, ...kin.filter((path) => !asTest(path))]), (path) => keyOf(nameOf(path)));
  const pairs = tests.map((test) => ({ test, source: closest(test.path, sources.get(keyOf(test.stem)) ?? []) }));

  const own = pairs.flatMap((pair) => (pair.source === source ? pair.test.path : []));
  // Go's tests lie in the package that they test.
  const existing = closest(
    source,
    family === "go" ? own.filter((it) => posix.dirname(it) === posix.dirname(source)) : own,
  );
  if (existing) return { path: existing };

  const nearest = tests.reduce((most, { path }) => Math.max(most, sharedStart(partsOf(path), partsOf(source))), 0);
  const near = pairs.filter(({ test }) => sharedStart(partsOf(test.path), partsOf(source)) === nearest);
  const mapped = near.flatMap((pair) => (pair.source ? (mirrored(source, pair.source, pair.test.path) ?? []) : []));
  const usual = defaultFor(source, family);
  const named = near.map(({ test }) => test);
  const { prefix, suffix } = commonest(named, (test) => `${test.prefix}/${test.suffix}`) ?? usual;
  const apart = named
    .map(({ path }) => posix.dirname(path))
    .filter((it) => it.split("/").some((part) => TEST_FOLDER.test(part)));
  // These two take a test's package from its folder.
  const isFixed = family === "go" || (family === "jvm" && usual.folder !== posix.dirname(source));
  const folder = isFixed ? usual.folder : (commonest(mapped, String) ?? commonest(apart, String) ?? usual.folder);
  const path = posix.join(folder, prefix + nameOf(source).replace(/^_+|_+$/g, "") + suffix + posix.extname(source));
  const alike = named.filter((test) => test.prefix === prefix && test.suffix === suffix);
  return {
    path,
    sample: closest(
      path,
      alike.map((test) => test.path),
    ),
  };
}

/** The folder that is to `source` as that of `test` is to `its` source, if they lie in the same tree. */
function mirrored(source: string, its: string, test: string): string | undefined {
  const [ours, from, to] = [partsOf(source), partsOf(its), partsOf(test)];
  if (sharedStart(from, to) === from.length && from.length > 0)
    return posix.join(...ours, ...to.slice(from.length), ".");
  const tail = sharedStart(from.toReversed(), to.toReversed());
  const [fromTop, toTop] = [from.slice(0, from.length - tail), to.slice(0, to.length - tail)];
  if (sharedStart(ours, fromTop) < fromTop.length) return undefined;
  return posix.join(...toTop, ...ours.slice(fromTop.length), ".");
}

/** The one that shares the most folder names with `path`, and has the fewest others. */
function closest(path: string, candidates: readonly string[]): string | undefined {
  const own = new Set(partsOf(path));
  const score = (other: string): number => partsOf(other).reduce((sum, part) => sum + (own.has(part) ? 1 : -0.01), 0);
  return candidates.toSorted((a, b) => score(b) - score(a))[0];
}

function commonest<Item>(items: Item[], keyOf: (item: Item) => string): Item | undefined {
  return [...Map.groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

function sharedStart(a: string[], b: string[]): number {
  const different = a.findIndex((part, index) => part !== b[index]);
  return different < 0 ? a.length : different;
}

function keyOf(stem: string): string {
  return stem.toLowerCase().replace(/[_-]/g, "");
}

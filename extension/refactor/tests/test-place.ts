import { posix } from "node:path";
import { familyOf, languageOf } from "../../context/syntax/languages.ts";
import { asTest, defaultFor, nameOf, partsOf, TEST_FOLDER, TEST_NAME, type Test } from "./conventions.ts";

export interface TestPlace {
  path: string;
  /** Another test, whose style a new file should follow. */
  sample?: string;
}

/** Only this many are traced to their sources, since a repository may have thousands of each name, such as `index`. */
const MOST_TRACED = 20;

/** Where the tests of `source` are, or belong. All paths are relative to one root, with slashes. */
export function testPlaceFor(source: string, files: readonly string[]): TestPlace {
  const family = familyOf(source, languageOf(source));
  // Rust keeps unit tests with the code, and a test's helpers are tested where they are.
  if (family === "rust" || TEST_NAME.test(nameOf(source))) return { path: source };
  const kin = files.filter((path) => familyOf(path, languageOf(path)) === family);
  const tests = byNearness(source, kin).flatMap((path) => asTest(path) ?? []);
  const sources = Map.groupBy(new Set([source, ...kin.filter((path) => !asTest(path))]), (path) => keyOf(nameOf(path)));
  const sourceOf = ({ path, stem }: Test): string | undefined => byNearness(path, sources.get(keyOf(stem)) ?? [])[0];

  const namesakes = tests.filter(({ stem }) => keyOf(stem) === keyOf(nameOf(source))).slice(0, MOST_TRACED);
  // Go's tests lie in the package that they test.
  const mayBeOwn = ({ path }: Test): boolean => family !== "go" || posix.dirname(path) === posix.dirname(source);
  const own = namesakes.find((test) => mayBeOwn(test) && sourceOf(test) === source);
  if (own) return { path: own.path };

  const depthOf = ({ path }: Test): number => sharedStart(partsOf(path), partsOf(source));
  const deepest = tests.reduce((most, test) => Math.max(most, depthOf(test)), 0);
  const near = tests.filter((test) => depthOf(test) === deepest);
  const usual = defaultFor(source, family);
  const sample = commonest(near, ({ prefix, suffix }) => `${prefix}/${suffix}`);
  // These two take a test's package from its folder.
  const isFixed = family === "go" || (family === "jvm" && usual.folder !== posix.dirname(source));
  const folder = (isFixed ? undefined : folderLike(near.slice(0, MOST_TRACED), source, sourceOf)) ?? usual.folder;
  const { prefix, suffix } = sample ?? usual;
  const name = prefix + nameOf(source).replace(/^_+|_+$/g, "") + suffix + posix.extname(source);
  return { path: posix.join(folder, name), sample: sample?.path };
}

/** Where `tests` suggest that one of `source` would lie. */
function folderLike(tests: Test[], source: string, sourceOf: (test: Test) => string | undefined): string | undefined {
  const mirrors = tests.flatMap((test) => {
    const its = sourceOf(test);
    return (its && mirrored(source, its, test.path)) ?? [];
  });
  const filed = tests.filter(({ path }) => partsOf(path).some((part) => TEST_FOLDER.test(part)));
  return commonest(mirrors.length > 0 ? mirrors : filed.map(({ path }) => posix.dirname(path)), String);
}

/** The folder that is to `source` as that of `test` is to `its` source, if they lie in the same tree. */
function mirrored(source: string, its: string, test: string): string | undefined {
  const [ours, from, to] = [partsOf(source), partsOf(its), partsOf(test)];
  const isWithin = from.length > 0 && sharedStart(from, to) === from.length;
  if (isWithin) return posix.join(...ours, ...to.slice(from.length), ".");
  const tail = sharedStart(from.toReversed(), to.toReversed());
  const [fromTop, toTop] = [from.slice(0, from.length - tail), to.slice(0, to.length - tail)];
  if (sharedStart(ours, fromTop) < fromTop.length) return undefined;
  return posix.join(...toTop, ...ours.slice(fromTop.length), ".");
}

/** First those that share the most folder names with `path`, and have the fewest others. */
function byNearness(path: string, others: readonly string[]): string[] {
  const own = new Set(partsOf(path));
  const scoreOf = (other: string): number => partsOf(other).reduce((sum, part) => sum + (own.has(part) ? 1 : -0.01), 0);
  const scored = others.map((other) => ({ other, score: scoreOf(other) }));
  return scored.sort((a, b) => b.score - a.score).map(({ other }) => other);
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

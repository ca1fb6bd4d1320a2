import { posix } from "node:path";

/** How a test's name is made from its source's, and where it lies. */
export interface Convention {
  prefix: string;
  suffix: string;
  folder: string;
}

export interface Test extends Omit<Convention, "folder"> {
  path: string;
  /** The name of what it tests. */
  stem: string;
}

export const TEST_NAME = /^(?:(test[_-])(.+)|(.+?)([._-](?:test|spec)s?|(?<=[a-z\d])(?:Tests?|Spec)))$/;
export const TEST_FOLDER = /^(__tests__|tests?|specs?)$/i;
const HELPER_FOLDER = /^(_*(fixtures?|mocks?|snapshots?)_*|helpers?|support|testdata|utils?)$/i;

/** What the language's usual tools expect. */
export function defaultFor(source: string, family: string): Convention {
  const beside = posix.dirname(source);
  const usual: Record<string, Partial<Convention>> = {
    script: { suffix: ".test", folder: beside },
    python: { prefix: "test_", suffix: "" },
    go: { folder: beside },
    jvm: { suffix: "Test", folder: beside.replace(/(^|\/)src\/main(?=\/|$)/, "$1src/test") },
    "c-sharp": { suffix: "Tests" },
    php: { suffix: "Test" },
    swift: { suffix: "Tests", folder: posix.join("Tests", `${/^Sources\/([^/]+)/.exec(beside)?.[1] ?? ""}Tests`) },
    ruby: { folder: "test" },
    lua: { suffix: "_spec", folder: "spec" },
  };
  return { prefix: "", suffix: "_test", folder: "tests", ...usual[family] };
}

export function asTest(path: string): Test | undefined {
  const [, prefix = "", after, before, suffix = ""] = TEST_NAME.exec(nameOf(path)) ?? [];
  const stem = after ?? before;
  if (stem !== undefined) return { path, prefix, stem, suffix };
  // Jest and Mocha go by the folder alone.
  const isFiled =
    partsOf(path).some((it) => TEST_FOLDER.test(it)) && !partsOf(path).some((it) => HELPER_FOLDER.test(it));
  return isFiled && /\.[cm]?[jt]sx?$/.test(path) ? { path, prefix, stem: nameOf(path), suffix } : undefined;
}

export function partsOf(path: string): string[] {
  return path.split("/").slice(0, -1);
}

export function nameOf(path: string): string {
  return posix.parse(path).name;
}

import { sep } from "node:path";
import type { Roots } from "../files/roots.ts";
import { languageOf } from "../syntax/languages.ts";

const TEST = /(^|\/)(_*tests?_*|specs?|testdata|e2e|__mocks__)\/|(^|[/._-])(tests?|spec)[._-][^/]*$|[a-z]Tests?\.\w+$/;
const ASIDE = /(^|\/)(_?examples?|samples?|demos?|bench(marks?|es)?|fixtures?|vendor|third[_-]party|dist|generated)\//;
const RECORD =
  /(^|\/)(change(s|log)|history|news|licen[sc]e|authors)(\.(md|rst|txt))?$|[.-]lock(\.\w+)?$|\.(sum|snap|svg|map)$/i;

export type Role = "source" | "test" | "aside" | "text" | "record";

/** How likely a file is to be the one that is meant, all else being equal. */
export const STANDING: Record<Role, number> = { source: 1, test: 0.5, aside: 0.5, text: 0.5, record: 0.2 };

/** With slashes, and from its root on. Where there are several roots, it starts with the root's name. */
export function nameBelow({ folders }: Roots, path: string): string {
  const root = folders.find(
    (root) => path.startsWith(root) && (path.length === root.length || path[root.length] === sep),
  );
  const start = root === undefined ? 0 : (folders.length > 1 ? root.lastIndexOf(sep) : root.length) + 1;
  return path.slice(start).replaceAll(sep, "/");
}

/** `name` is as `nameBelow` gives it. */
export function roleOf(name: string): Role {
  if (RECORD.test(name)) return "record";
  if (TEST.test(name)) return "test";
  if (ASIDE.test(name)) return "aside";
  return languageOf(name) ? "source" : "text";
}

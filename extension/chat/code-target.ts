import { languageOf } from "../context/syntax/languages.ts";
import type { CodeBlock } from "../refactor/apply.ts";
import type { LineRange } from "../refactor/work.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { FileNames } from "./links.ts";

/** As in "ts src/app.ts", "ts:src/app.ts:10-24" and `ts title="my app.ts"`. */
const IN_INFO = [
  /\b(?:title|file|filename|path)=(["'])(?<name>.+?)\1/,
  /(?:^|[\s:=])(?<name>(?:[A-Za-z]:[\\/])?[^\s:="']*(?:\.[A-Za-z]\w*|\/[\w-]+))(?:[\s:]|$)/,
];
/** A diff's header, or a first line that is a comment of nothing but a name. */
const IN_CODE = [
  /^\+\+\+ (?:b\/)?(?<name>[^\t\n]+)/m,
  /^ *(?:\/\/|#|--|\/\*|<!--) *(?:file(?:name)?: *)?(?<name>[\w./\\-]+) *(?:\*\/|-->)?\n/i,
];

export interface Target {
  path: string;
  /** Known for a file that is shown. */
  language?: string;
  selection?: LineRange;
}

/** The file that `block` names, which may be a new one, or else the one that is `shown`. */
export async function targetOf(
  { info, code }: CodeBlock,
  files: FileNames,
  workspace: Workspace,
  shown: Target | undefined,
): Promise<Target> {
  const declared = nameIn(info, IN_INFO);
  const name = declared ?? nameIn(code, IN_CODE);

  let path = name === undefined ? undefined : await files.find(name);
  const isShown = shown && `/${workspace.nameOf(shown.path)}`.endsWith(`/${name}`);
  // Only the fence can ask for a new file, since a comment may be just that. Nor is "vb.net" one.
  const isDeclared = declared !== undefined && (!info.startsWith(declared) || languageOf(declared) !== undefined);
  if (isDeclared && !isShown) path ??= await workspace.resolve(declared);
  path ??= shown?.path;
  if (path === undefined) throw new Error("The code names no file, and none is open. Open the one that it is for.");
  return path === shown?.path ? shown : { path };
}

function nameIn(text: string, patterns: RegExp[]): string | undefined {
  return patterns.map((pattern) => pattern.exec(text)?.groups?.name).find(Boolean);
}

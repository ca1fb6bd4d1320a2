import { structuredPatch } from "diff";
import { join, relative, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isInside } from "../../../workspace/paths.ts";
import { admit, confine } from "../../../workspace/place.ts";
import { textOf } from "../../../workspace/text/encoding.ts";
import { isInForeignFolder } from "../../../workspace/walk.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { oneLine } from "../block.ts";
import { Git } from "./git.ts";
import { changesIn, type FileChange, type Side } from "./status.ts";

export const MOST_FILES = 300;
const MOST_BYTES = 1e6;
/** The search takes time by the square of the changed lines, on the editor's thread. */
const MOST_CHANGED_LINES = 1000;

export interface Patch {
  stage: FileChange["stage"];
  /** The file, and what it was renamed from. */
  paths: string[];
  /** In the unified format. */
  text: string;
}

export interface Patches {
  patches: Patch[];
  /** The names of the files that changed but may not be read. */
  withheld: string[];
  /** How many changes lie beyond `MOST_FILES`. */
  surplus: number;
}

/** Git only says what to compare, so that no converter or diff program runs, and unsaved text counts. */
export async function patchesIn(workspace: Workspace, root: string, unsaved: string[]): Promise<Patches | undefined> {
  const found = await Git.in(root);
  if (!found) return undefined;
  const names = unsaved.filter((path) => isInside(root, path)).map((path) => relative(root, path).replaceAll(sep, "/"));
  const changes = (await changesIn(found.git, found.prefix, names))
    .filter(({ stage, name }) => stage !== "untracked" || !isInForeignFolder(root, join(root, name)))
    .sort((a, b) => Number(a.stage === "untracked") - Number(b.stage === "untracked"));
  const taken = changes.slice(0, MOST_FILES);
  const sides = taken.flatMap(({ before, after }) => [before, after]);
  const blobs = await found.git.blobs(
    sides.flatMap((side) => (typeof side === "object" ? [side.id] : [])),
    MOST_BYTES,
  );

  const result: Patches = { patches: [], withheld: [], surplus: changes.length - taken.length };
  for (const { stage, name, oldName = name, before, after } of taken) {
    const [path, oldPath] = [join(root, name), join(root, oldName)];
    const paths = [...new Set([path, oldPath])];
    if (!(await mayRead(workspace, paths))) {
      result.withheld.push(workspace.nameOf(path));
      continue;
    }
    const textAt = async (side: Side): Promise<Text> => {
      if (side === "workspace") return workspace.read(path).catch(() => UNREADABLE);
      return side && (blobs.has(side.id) ? textOf(blobs.get(side.id)!) : UNREADABLE);
    };
    const [from, to] = [workspace.nameOf(stage === "staged" ? oldPath : path), workspace.nameOf(path)];
    const text = unified(oneLine(from), await textAt(before), oneLine(to), await textAt(after));
    if (text) result.patches.push({ stage, paths, text });
    await setImmediate();
  }
  return result;
}

/** Undefined where there is no file. */
type Text = string | undefined;
/** Passes for a binary file. */
const UNREADABLE = "\0";

async function mayRead({ roots }: Workspace, paths: string[]): Promise<boolean> {
  const checks = paths.map(async (path) => admit(roots, await confine(roots, path)));
  return (await Promise.allSettled(checks)).every(({ status }) => status === "fulfilled");
}

function unified(from: string, before: Text, to: string, after: Text): string | undefined {
  const header = `--- ${before === undefined ? "/dev/null" : `a/${from}`}\n+++ ${after === undefined ? "/dev/null" : `b/${to}`}\n`;
  const isText = (text = ""): boolean => text.length <= MOST_BYTES && !text.includes("\0");
  if (!isText(before) || !isText(after)) return `${header}(binary, or too large to compare)\n`;
  if (before === after) return from === to ? undefined : header;
  // With one side empty there is nothing to search for.
  const maxEditLength = before && after ? MOST_CHANGED_LINES : Infinity;
  const patch = structuredPatch(from, to, before ?? "", after ?? "", "", "", { context: 3, maxEditLength });
  if (!patch) return `${header}(over ${MOST_CHANGED_LINES} lines changed)\n`;
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const hunks = patch.hunks.map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
  );
  return header + hunks.join("");
}

import type { Workspace } from "../../workspace/workspace.ts";
import { countLines } from "./block.ts";
import type { Material } from "./material.ts";
import { draftPassage, placeOf, type Passage } from "./passage.ts";
import type { Reference } from "./syntax.ts";

export async function readExisting(workspace: Workspace, path: string): Promise<string> {
  const text = await workspace.read(path);
  if (text === undefined)
    throw new Error(`There is no file or folder ${workspace.nameOf(path)}. Pick one from the list after @.`);
  return text;
}

/** Lines count from 0, and `last` may lie beyond the end. */
export function linesOf(text: string, first: number, last: number): string {
  const lines = text.replace(/\n$/, "").split("\n", Math.min(last, text.length) + 1);
  return `${lines.slice(first).join("\n")}\n`;
}

export async function fileMaterial(workspace: Workspace, path: string, lines: Reference["lines"]): Promise<Material> {
  const passage: Passage = { path, name: workspace.nameOf(path), text: await readExisting(workspace, path) };
  if (lines) {
    const [from, to] = [Math.min(lines.from, lines.to), Math.max(lines.from, lines.to)];
    const count = countLines(passage.text);
    if (from < 1 || from > count) throw new Error(`${passage.name} has no line ${from}. Its lines are 1 to ${count}.`);
    passage.first = from - 1;
    passage.text = linesOf(passage.text, from - 1, to - 1);
  }
  return { kind: "file", label: placeOf(passage), draft: (characters) => draftPassage(passage, characters) };
}

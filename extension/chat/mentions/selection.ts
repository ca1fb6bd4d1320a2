import { isAbsolute } from "node:path";
import { admit, confine } from "../../workspace/place.ts";
import { refusal, type Material } from "./material.ts";
import { draftPassage, placeOf } from "./passage.ts";
import type { Sources } from "./sources.ts";

export async function selectionMaterial({ workspace, editor }: Sources): Promise<Material> {
  const refuse = (notice: string): Material => refusal("selection", "selection", notice);
  if (!editor) return refuse("A terminal has no selection. Name the lines, as in @src/app.ts:10-24.");
  const selection = editor.selection();
  if (!selection) return refuse("Nothing is selected. Select some text in a file, and ask again.");

  const { path, first, text, cell } = selection;
  // Text that the user points at may come from outside the workspace, where only its name can tell against it.
  if (isAbsolute(path)) await admit(workspace.roots, await confine(workspace.roots, path, true));
  const name = workspace.nameOf(path);
  const passage = { path, name, text, first, remark: cell === undefined ? "selected" : `selected in cell ${cell + 1}` };
  return { kind: "selection", label: placeOf(passage), draft: (characters) => draftPassage(passage, characters) };
}

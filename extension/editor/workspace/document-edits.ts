import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { Edit } from "../../workspace/guarded-workspace.ts";
import { replacementsBetween } from "../../workspace/text/replacements.ts";
import type { Change } from "../../workspace/workspace.ts";
import type { EditorFile } from "./editor-file.ts";
import { checkEncodable } from "./refusals.ts";

type EditorEdit = Edit<EditorFile | undefined>;

const RELOAD = { checks: 40, ms: 50 };

/** A document changed after an edit had been worked out for it. Nothing was applied. */
export class TypedMeanwhile extends Error {}

/** Makes `edits` in their documents as one step of undo, if no document among `all` has changed since it was read. */
export async function editDocuments(edits: EditorEdit[], all: EditorEdit[]): Promise<void> {
  const whole = new vscode.WorkspaceEdit();
  for (const { place, file, change } of edits) {
    const document = file!.document!;
    await checkEncodable(place.name, change.after!, document);
    for (const { start, end, text } of replacementsBetween(change.before!, change.after!)) {
      whole.replace(document.uri, new vscode.Range(start.line, start.column, end.line, end.column), text);
    }
  }
  const checkUnchanged = (): void => {
    if (all.some(({ file }) => file?.document?.version !== file?.version)) throw new TypedMeanwhile();
  };
  checkUnchanged();
  // VS Code makes the same check on its side, for typing that has not reached this process yet.
  if (edits.length === 0 || (await vscode.workspace.applyEdit(whole))) return;
  checkUnchanged();
  throw new Error(`VS Code would not edit ${edits.map(({ place }) => place.name).join(", ")}. Its log says why.`);
}

export async function createFile({ place, change }: EditorEdit): Promise<Map<string, Change["stored"]>> {
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(vscode.Uri.file(place.path), { contents: Buffer.from(change.after!) });
  if (await vscode.workspace.applyEdit(edit)) return new Map();
  throw new Error(`VS Code could not create ${place.name}. Check that its folder can be written to.`);
}

/** Waits a little for a document to catch up with what was written to its file. */
export async function reloaded({ file, change }: EditorEdit): Promise<void> {
  const document = change.after === undefined ? undefined : file?.document;
  for (let check = 0; check < RELOAD.checks && document && document.version === file?.version; check++) {
    await setTimeout(RELOAD.ms);
  }
}

import * as vscode from "vscode";
import { targetOf, type Place } from "../../workspace/place.ts";

export function documentAt(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

/** The one with unsaved changes to the file, which may have been opened through a link or in another letter case. */
export async function unsavedAmong<T extends { uri: vscode.Uri; isDirty: boolean }>(
  documents: readonly T[],
  { target }: Place,
): Promise<T | undefined> {
  const unsaved = documents.filter(({ uri, isDirty }) => isDirty && uri.scheme === "file");
  const targets = await Promise.all(unsaved.map(({ uri }) => targetOf(uri.fsPath).catch(() => undefined)));
  return unsaved[targets.indexOf(target)];
}

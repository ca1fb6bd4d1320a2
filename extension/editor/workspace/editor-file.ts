// Whether a file's text is that of its document or that on disk.
import * as vscode from "vscode";
import { checkSize, readDiskFile, type DiskFile } from "../../workspace/disk/disk-file.ts";
import type { Place } from "../../workspace/place.ts";
import { encodingOf, UNKNOWN } from "../../workspace/text/encoding.ts";
import { withLf } from "../../workspace/text/lines.ts";
import { unsavedAmong } from "./open-documents.ts";
import { checkEditable } from "./refusals.ts";

export interface EditorFile {
  text: string;
  /** Whether `text` is the document's, so that an edit goes there and not to disk. */
  isInDocument: boolean;
  disk?: DiskFile;
  document?: vscode.TextDocument;
  /** The document's, when `text` was read. */
  version?: number;
}

export function snapshotOf(document: vscode.TextDocument, name: string): EditorFile {
  const text = withLf(document.getText());
  checkSize(name, text.length);
  return { text, isInDocument: true, document, version: document.version };
}

/** A saved document counts only if saving it again would give the same bytes. It may also lag behind the disk. */
export async function loadFile(place: Place, purpose: "read" | "edit"): Promise<EditorFile | undefined> {
  const disk = await readDiskFile(place);
  const unsaved = await unsavedAmong(vscode.workspace.textDocuments, place);
  if (!disk) return unsaved && snapshotOf(unsaved, place.name);

  const onDisk = { text: disk.text, isInDocument: false, disk };
  const isUnicode = encodingOf(disk.bytes) !== UNKNOWN;
  // Opening a document sets language servers to work. Only VS Code knows the user's encoding, though.
  if (purpose === "read" && isUnicode && !unsaved) return onDisk;
  const document = unsaved ?? (await vscode.workspace.openTextDocument(vscode.Uri.file(place.path)));
  if (purpose === "edit") await checkEditable(place, disk, document);

  const open = { ...snapshotOf(document, place.name), disk };
  if (document.isDirty) return open;
  const bytes = await vscode.workspace.encode(document.getText(), { encoding: document.encoding });
  const isFaithful = disk.bytes.equals(bytes) && (!isUnicode || open.text === disk.text);
  return isFaithful ? open : { ...open, ...onDisk };
}

// Whether a file's text is that of its document or that on disk.
import * as vscode from "vscode";
import { checkSize, checkWritable, readDiskFile, type DiskFile } from "../../workspace/disk/disk-file.ts";
import { targetOf, type Place } from "../../workspace/place.ts";
import { encodingOf, UNKNOWN } from "../../workspace/text/encoding.ts";
import { withLf } from "../../workspace/text/lines.ts";

export interface EditorFile {
  text: string;
  /** Whether `text` is the document's, so that an edit goes there and not to disk. */
  isInDocument: boolean;
  disk?: DiskFile;
  document?: vscode.TextDocument;
  /** The document's, when `text` was read. */
  version?: number;
}

export function documentAt(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

export function snapshotOf(document: vscode.TextDocument, name: string): EditorFile {
  const text = withLf(document.getText());
  checkSize(name, text.length);
  return { text, isInDocument: true, document, version: document.version };
}

/** A saved document counts only if saving it again would give the same bytes. It may also lag behind the disk. */
export async function loadFile(place: Place, purpose: "read" | "edit"): Promise<EditorFile | undefined> {
  const disk = await readDiskFile(place);
  const unsaved = await unsavedAt(place);
  if (purpose === "edit") {
    if (disk) await checkWritable(place, disk);
    if (disk && unsaved) await checkSavable(place, disk, unsaved);
    await checkNoNotebook(place);
  }
  if (unsaved) return { ...snapshotOf(unsaved, place.name), disk };
  if (!disk) return undefined;

  const onDisk = { text: disk.text, isInDocument: false, disk };
  const isUnicode = encodingOf(disk.bytes) !== UNKNOWN;
  // Opening a document sets language servers to work. Only VS Code knows the user's encoding, though.
  if (purpose === "read" && isUnicode) return onDisk;
  const document = await vscode.workspace.openTextDocument(vscode.Uri.file(place.path));
  const open = snapshotOf(document, place.name);
  const bytes = await vscode.workspace.encode(document.getText(), { encoding: document.encoding });
  const isFaithful = disk.bytes.equals(bytes) && (!isUnicode || open.text === disk.text);
  return isFaithful ? { ...open, disk } : { ...open, ...onDisk };
}

/** It may have been opened through a link, or in another letter case. */
async function unsavedAt({ target }: Place): Promise<vscode.TextDocument | undefined> {
  return (await among(vscode.workspace.textDocuments, target)).find(({ isDirty }) => isDirty);
}

async function checkNoNotebook({ target, name }: Place): Promise<void> {
  if ((await among(vscode.workspace.notebookDocuments, target)).length === 0) return;
  throw new Error(`${name} is open as a notebook with unsaved changes. Save it first.`);
}

/** Those of `documents` that have unsaved changes to the file at `target`. */
async function among<T extends { uri: vscode.Uri; isDirty: boolean }>(
  documents: readonly T[],
  target: string,
): Promise<T[]> {
  const unsaved = documents.filter(({ uri, isDirty }) => isDirty && uri.scheme === "file");
  const targets = await Promise.all(unsaved.map(({ uri }) => targetOf(uri.fsPath).catch(() => undefined)));
  return unsaved.filter((_, index) => targets[index] === target);
}

/** VS Code gives a document one kind of line end, and U+FFFD for each byte that it cannot decode. */
async function checkSavable({ name }: Place, { bytes }: DiskFile, { encoding }: vscode.TextDocument): Promise<void> {
  const decoded = await vscode.workspace.decode(bytes, { encoding });
  if (!bytes.equals(await vscode.workspace.encode(decoded, { encoding }))) {
    const remedy = 'Revert it, and run "Change File Encoding" to reopen it with its own.';
    throw new Error(`${name} has unsaved text, and saving would lose bytes that are not ${encoding}. ${remedy}`);
  }
  if (new Set(decoded.match(/\r\n?|\n/g)).size > 1) {
    throw new Error(`${name} has unsaved text, and saving would alter its mixed line ends. Save or revert it first.`);
  }
}

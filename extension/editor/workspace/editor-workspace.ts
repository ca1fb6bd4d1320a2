import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import { writeToDisk } from "../../workspace/disk/disk-workspace.ts";
import { GuardedWorkspace, type Edit } from "../../workspace/guarded-workspace.ts";
import type { Place } from "../../workspace/place.ts";
import { Collision, type Change } from "../../workspace/workspace.ts";
import { isCell, isCompletable } from "../documents.ts";
import { createFile, editDocuments, reloaded, TypedMeanwhile } from "./document-edits.ts";
import { loadFile, snapshotOf, type EditorFile } from "./editor-file.ts";
import { documentAt } from "./open-documents.ts";

/** Each takes a few milliseconds, so only a key that is held down gets in the way of them all. */
const ATTEMPTS = 5;

/** The window's files, with what is typed but not saved. An edit goes to a file's document, which stays unsaved. */
export class EditorWorkspace extends GuardedWorkspace<EditorFile | undefined> {
  /** The documents that the user has pointed at, by path. */
  private readonly chosen = new Map<string, vscode.Uri>();

  get roots(): string[] {
    const folders = vscode.workspace.workspaceFolders ?? [];
    return folders.filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);
  }

  /**
   * The path by which `read` and `apply` know a document that the user has pointed at. That may be untitled, a cell of
   * a notebook, or a file outside the roots, none of which `resolve` ever gives.
   */
  pathOf(document: vscode.TextDocument): string {
    const { uri } = document;
    if (!isCompletable(document)) throw new Error("This editor does not show a file. Open the file itself.");
    const path = isCell(document) ? `${uri.fsPath}#${uri.fragment}` : uri.fsPath;
    this.chosen.set(path, uri);
    return path;
  }

  /** Of the document that holds `path`. */
  uriOf(path: string): vscode.Uri {
    return this.bufferAt(path) ?? vscode.Uri.file(path);
  }

  /** A cell goes by its notebook's name. */
  override nameOf(path: string): string {
    return super.nameOf(this.bufferAt(path)?.fsPath ?? path);
  }

  /** Rejects if `apply` would refuse any edit of `path`, so that no model need work on one. */
  async checkEditable(path: string): Promise<void> {
    await this.load(await this.placeOf(path), "edit");
  }

  override async apply(changes: readonly Change[]): Promise<Change[]> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        return await super.apply(changes);
      } catch (error) {
        if (!(error instanceof TypedMeanwhile)) throw error;
      }
    }
    throw new Collision("The text kept changing during the edit. Try again.");
  }

  protected override async placeOf(path: string): Promise<Place> {
    const buffer = this.bufferAt(path);
    if (!buffer) return super.placeOf(path, this.chosen.has(path));
    if (isAbsolute(buffer.fsPath)) await super.placeOf(buffer.fsPath, true);
    return { path, target: path, name: this.nameOf(path) };
  }

  protected async load(place: Place, purpose: "read" | "edit"): Promise<EditorFile | undefined> {
    const buffer = this.bufferAt(place.path);
    if (!buffer) return loadFile(place, purpose);
    const document = documentAt(buffer);
    if (!document) throw new Error(`${place.name} has been closed, or saved under another name.`);
    return snapshotOf(document, place.name);
  }

  protected async commit(edits: Edit<EditorFile | undefined>[]): Promise<Map<string, Change["stored"]>> {
    // VS Code can undo a creation, but cannot take one back when a later part of the same edit fails.
    const only = edits.length === 1 ? edits[0] : undefined;
    if (only && !only.file && !only.change.stored) return createFile(only);

    const inDocuments = edits.filter(({ file, change }) => file?.isInDocument && change.after !== undefined);
    const onDisk = edits.filter((edit) => !inDocuments.includes(edit));
    const unsaved = onDisk.find(({ file }) => file?.isInDocument && (file.document!.isDirty || !file.disk));
    if (unsaved) throw new Error(`${unsaved.place.name} has unsaved text. Save or revert it before it is deleted.`);
    const stored = await writeToDisk(
      onDisk.map((edit) => ({ ...edit, file: edit.file?.disk })),
      () => editDocuments(inDocuments, edits),
    );
    await Promise.all(onDisk.map(reloaded));
    return stored;
  }

  /** A document that is not a file of its own. */
  private bufferAt(path: string): vscode.Uri | undefined {
    const uri = this.chosen.get(path);
    // An untitled document that has a path becomes that file when it is saved.
    const isFile = uri?.scheme === "file" || (uri?.fsPath === path && isAbsolute(path) && !documentAt(uri));
    return isFile ? undefined : uri;
  }
}

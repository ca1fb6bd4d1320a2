// The edits that VS Code would make, but at the cost of something that they do not name.
import * as vscode from "vscode";
import { checkWritable, type DiskFile } from "../../workspace/disk/disk-file.ts";
import type { Place } from "../../workspace/place.ts";
import { encodingOf, UNKNOWN } from "../../workspace/text/encoding.ts";
import { withLf } from "../../workspace/text/lines.ts";
import { unsavedAmong } from "./open-documents.ts";

/** VS Code gives a document one kind of line end, and U+FFFD for each byte that it cannot decode. */
export async function checkEditable(place: Place, disk: DiskFile, document: vscode.TextDocument): Promise<void> {
  const [{ name }, { encoding }] = [place, document];
  await checkWritable(place, disk);
  if (isSetReadOnly(document)) throw new Error(`${name} is read-only, by the setting files.readonlyInclude.`);
  if (await unsavedAmong(vscode.workspace.notebookDocuments, place)) {
    throw new Error(`${name} is open as a notebook with unsaved changes. Save it first.`);
  }
  const decoded = await vscode.workspace.decode(disk.bytes, { encoding });
  const isLossy = !disk.bytes.equals(await vscode.workspace.encode(decoded, { encoding }));
  // Writing to disk would keep such bytes, but an undo and a save in the editor would then lose them.
  if (isLossy && (document.isDirty || encodingOf(disk.bytes) === UNKNOWN)) {
    throw new Error(`${name} has bytes that saving it as ${encoding} would lose. Reopen it with its own encoding.`);
  }
  if (document.isDirty && new Set(decoded.match(/\r\n?|\n/g)).size > 1) {
    throw new Error(`${name} has unsaved text, and saving would alter its mixed line ends. Save or revert it first.`);
  }
}

/** On saving, VS Code writes a question mark for what an encoding lacks. */
export async function checkEncodable(name: string, text: string, { encoding }: vscode.TextDocument): Promise<void> {
  if (encoding.startsWith("utf")) return;
  const saved = await vscode.workspace.decode(await vscode.workspace.encode(text, { encoding }), { encoding });
  if (withLf(saved) === text) return;
  throw new Error(`The new text of ${name} has characters that ${encoding} lacks. Save the file as UTF-8 first.`);
}

function isSetReadOnly(document: vscode.TextDocument): boolean {
  const base = vscode.workspace.getWorkspaceFolder(document.uri);
  const isListedIn = (setting: string): boolean =>
    Object.entries(vscode.workspace.getConfiguration("files", document).get<Record<string, boolean>>(setting, {}))
      .filter(([, isOn]) => isOn)
      .flatMap(([glob]) => (base ? [glob, new vscode.RelativePattern(base, glob)] : [glob]))
      .some((pattern) => vscode.languages.match({ pattern }, document) > 0);
  return isListedIn("readonlyInclude") && !isListedIn("readonlyExclude");
}

// How VS Code's documents look to the features. The code cells of a notebook are one text.
import * as vscode from "vscode";
import type { Cursor } from "../completion/cursor.ts";
import { languageServerAt } from "./language-server.ts";

const CELL = "vscode-notebook-cell";

export const DOCUMENTS: vscode.DocumentFilter[] = ["file", "untitled", CELL].map((scheme) => ({ scheme }));

export function isCompletable({ uri }: vscode.TextDocument): boolean {
  return DOCUMENTS.some(({ scheme }) => scheme === uri.scheme);
}

export function isCell({ uri }: Pick<vscode.TextDocument, "uri">): boolean {
  return uri.scheme === CELL;
}

/** The documents that make up the text which `document` is part of: itself, or its notebook's cells in its language. */
export function partsOf(document: vscode.TextDocument): vscode.TextDocument[] {
  if (!isCell(document)) return [document];
  const notebooks = vscode.workspace.notebookDocuments.map((it) => it.getCells().map((cell) => cell.document));
  const cells = notebooks.find((cells) => cells.includes(document)) ?? [document];
  return cells.filter(({ languageId }) => languageId === document.languageId);
}

/** The cursor as it will be once `text` has replaced `range`, which lies within one line. */
export function cursorAfter(document: vscode.TextDocument, { range, text }: vscode.SelectedCompletionInfo): Cursor {
  const parts = partsOf(document);
  const linesIn = (documents: vscode.TextDocument[]): number => documents.reduce((sum, it) => sum + it.lineCount, 0);
  const line = linesIn(parts.slice(0, parts.indexOf(document))) + range.start.line;
  const current = document.lineAt(range.start.line).text;
  const edited = current.slice(0, range.start.character) + text + current.slice(range.end.character);
  return {
    path: document.uri.fsPath,
    root: vscode.workspace.getWorkspaceFolder(vscode.Uri.file(document.uri.fsPath))?.uri.fsPath,
    lines: { length: linesIn(parts), at: (index) => (index === line ? edited : lineAt(parts, index)) },
    line,
    column: range.start.character + text.length,
    server: languageServerAt(document, range.end),
  };
}

function lineAt(parts: vscode.TextDocument[], index: number): string | undefined {
  for (const part of parts) {
    if (index < part.lineCount) return part.lineAt(index).text;
    index -= part.lineCount;
  }
  return undefined;
}

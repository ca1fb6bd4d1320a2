import * as vscode from "vscode";
import type { Editor, Problem, Selection } from "../../chat/mentions/sources.ts";
import { withLf } from "../../workspace/text/lines.ts";
import { isCell, isCompletable } from "../documents.ts";

const FILES_REMEMBERED = 30;

/** The editor as mentions see it. */
export class MentionSources implements Editor, vscode.Disposable {
  /** While the focus is in a panel there may be no active editor. */
  private lastEditor?: vscode.TextEditor;
  private recent: string[] = [];
  private readonly subscription = vscode.window.onDidChangeActiveTextEditor((editor) => this.remember(editor));

  constructor() {
    this.remember(vscode.window.activeTextEditor);
  }

  isTrusted(): boolean {
    return vscode.workspace.isTrusted;
  }

  selection(): Selection | undefined {
    const selecting = vscode.window.visibleTextEditors.filter(({ selection }) => !selection.isEmpty);
    const editor = selecting.find((editor) => editor === this.lastEditor) ?? selecting[0];
    // Other texts, such as a file's earlier version, may hold a secret under a name that does not tell.
    if (!editor || !isCompletable(editor.document)) return undefined;
    const { document, selection } = editor;
    const text = withLf(document.getText(selection));
    return { path: document.uri.fsPath, first: selection.start.line, text, cell: cellOf(document.uri) };
  }

  problems(): Problem[] {
    const { Error, Warning } = vscode.DiagnosticSeverity;
    return vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
      const cell = cellOf(uri);
      if (uri.scheme !== "file" && cell === undefined) return [];
      return diagnostics
        .filter(({ severity }) => severity === Error || severity === Warning)
        .map(({ range: { start }, severity, message, source, code }) => ({
          ...{ path: uri.fsPath, cell, line: start.line, column: start.character },
          ...{ isError: severity === Error, message },
          origin: [source, typeof code === "object" ? code.value : code].filter(Boolean).join(" "),
        }));
    });
  }

  recentFiles(): string[] {
    const inputs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
    const open = inputs.filter((input) => input instanceof vscode.TabInputText).map(({ uri }) => uri.fsPath);
    return [...new Set([...this.recent, ...open])];
  }

  unsavedFiles(): string[] {
    const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
    return unsaved.map(({ uri }) => uri.fsPath);
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private remember(editor: vscode.TextEditor | undefined): void {
    this.lastEditor = editor ?? this.lastEditor;
    if (!editor || !isCompletable(editor.document)) return;
    this.recent = [...new Set([editor.document.uri.fsPath, ...this.recent])].slice(0, FILES_REMEMBERED);
  }
}

function cellOf(uri: vscode.Uri): number | undefined {
  if (!isCell({ uri })) return undefined;
  const cells = vscode.workspace.notebookDocuments.flatMap((notebook) => notebook.getCells());
  return cells.find(({ document }) => document.uri.toString() === uri.toString())?.index;
}

import { basename } from "node:path";
import * as vscode from "vscode";
import type { Context } from "../context/context.ts";
import { WorkspaceContext } from "../context/workspace-context.ts";
import type { Position } from "../text/position.ts";
import { IGNORE_FILES } from "../workspace/ignore-rules.ts";
import { isCell, isCompletable, partsOf } from "./documents.ts";

/** Keeps the workspace's index in step with the editor. Nothing is read until the first completion asks for it. */
export class ContextMirror implements vscode.Disposable {
  private started?: Context;
  private readonly rulesChanged = new vscode.EventEmitter<void>();
  /** Fires when a file that was context may have become an ignored one. */
  readonly onDidChangeRules = this.rulesChanged.event;
  private subscriptions: vscode.Disposable[] = [];

  constructor(
    private readonly runtime: string,
    private readonly listener: ConstructorParameters<typeof WorkspaceContext>[1],
  ) {}

  get context(): Context {
    return (this.started ??= this.start());
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private start(): Context {
    const { workspace } = vscode;
    const context = new WorkspaceContext(this.runtime, this.listener);
    const setRoots = (): void => {
      const roots = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
      void context.setRoots(roots.map(({ uri }) => uri.fsPath));
    };
    const open = (document: vscode.TextDocument): void => {
      if (!isCompletable(document)) return;
      const texts = partsOf(document).map((part) => part.getText());
      context.open(document.uri.fsPath, texts.join("\n"), document.languageId);
    };
    const edit = ({ document, contentChanges }: vscode.TextDocumentChangeEvent): void => {
      if (!isCompletable(document) || contentChanges.length === 0) return;
      if (isCell(document)) return open(document);
      const edits = contentChanges.map(({ range, text }) => ({ start: at(range.start), end: at(range.end), text }));
      context.edit(document.uri.fsPath, edits);
    };
    const changed = ({ fsPath }: vscode.Uri): void => {
      context.changed([fsPath]);
      if (IGNORE_FILES.includes(basename(fsPath))) this.rulesChanged.fire();
    };

    const watcher = workspace.createFileSystemWatcher("**");
    this.subscriptions = [
      context,
      watcher,
      ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((listen) => listen(changed)),
      workspace.onDidChangeWorkspaceFolders(setRoots),
      workspace.onDidOpenTextDocument((document) => isCell(document) || open(document)),
      workspace.onDidChangeTextDocument(edit),
      workspace.onDidCloseTextDocument((it) => isCompletable(it) && !isCell(it) && context.close(it.uri.fsPath)),
      workspace.onDidCloseNotebookDocument(({ uri }) => context.close(uri.fsPath)),
      // Once for the cell in use, since opening each of a notebook's cells would take quadratic time.
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && isCell(editor.document) && open(editor.document)),
    ];
    const active = vscode.window.activeTextEditor?.document;
    for (const document of workspace.textDocuments) if (!isCell(document) || document === active) open(document);
    setRoots();
    return context;
  }
}

function at({ line, character }: vscode.Position): Position {
  return { line, column: character };
}

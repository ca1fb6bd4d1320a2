import * as vscode from "vscode";
import { explainCompletion, summarize } from "../completion/explanation.ts";
import type { Completion } from "../completion/trace.ts";

const PAGE = vscode.Uri.from({ scheme: "galerne", path: "Last Completion.txt" });

/** Logs each completion, and shows all of the last one as a read-only text that is kept in memory alone. */
export class Explainer implements vscode.Disposable {
  private last?: { place: string; completion: Completion; ms: number };
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: () =>
      this.last
        ? `${this.last.place}\n${explainCompletion(this.last.completion, this.last.ms)}`
        : "Nothing has been typed in this window yet.\n",
  });

  constructor(private readonly log: vscode.LogOutputChannel) {}

  record(
    document: vscode.TextDocument,
    { line, character }: vscode.Position,
    completion: Completion,
    ms: number,
  ): void {
    this.last = { place: `${document.uri.fsPath}:${line + 1}:${character + 1}`, completion, ms };
    this.log.info(`${document.languageId}, line ${line + 1}: ${summarize(completion, ms)}`);
  }

  async show(): Promise<void> {
    this.changed.fire(PAGE);
    await vscode.window.showTextDocument(PAGE, { viewColumn: vscode.ViewColumn.Beside });
  }

  dispose(): void {
    this.registration.dispose();
  }
}

import * as vscode from "vscode";
import type { ProposalDiff } from "./proposal-diff.ts";

/** Shows a proposal's warning in its diff, after the first line that changes. */
export class ProposalWarnings implements vscode.Disposable {
  private readonly diffs = new Set<ProposalDiff>();
  private readonly style = vscode.window.createTextEditorDecorationType({
    after: {
      margin: "0 0 0 2ch",
      color: new vscode.ThemeColor("editorWarning.foreground"),
      backgroundColor: new vscode.ThemeColor("inputValidation.warningBackground"),
    },
  });
  private readonly listener = vscode.window.onDidChangeVisibleTextEditors(() => this.show());

  add(diff: ProposalDiff): Disposable {
    this.diffs.add(diff);
    return { [Symbol.dispose]: () => void this.diffs.delete(diff) };
  }

  dispose(): void {
    this.style.dispose();
    this.listener.dispose();
  }

  private show(): void {
    for (const { right, line, proposal } of this.diffs) {
      const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.query === right.query);
      if (!editor || !proposal.warning) continue;
      const { end } = editor.document.lineAt(Math.min(line, editor.document.lineCount - 1)).range;
      const after = { contentText: ` ⚠ ${proposal.warning} ` };
      editor.setDecorations(this.style, [{ range: new vscode.Range(end, end), renderOptions: { after } }]);
    }
  }
}

import * as vscode from "vscode";
import { complete, type Completion } from "../completion/complete.ts";
import type { Cursor } from "../completion/cursor.ts";
import type { ActiveModel } from "./active-model.ts";

export class InlineProvider implements vscode.InlineCompletionItemProvider {
  constructor(
    private readonly model: ActiveModel,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async provideInlineCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
    { selectedCompletionInfo }: vscode.InlineCompletionContext,
    token: vscode.CancellationToken,
  ): Promise<vscode.InlineCompletionItem[]> {
    const started = performance.now();
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    // Beside the suggest widget, VS Code shows only what continues the widget's choice.
    const pending = selectedCompletionInfo ?? { range: new vscode.Range(position, position), text: "" };

    const provider = await this.model.provider();
    const completion: Completion = provider
      ? await complete(provider, cursorAfter(document, pending), cancel.signal).catch((error: Error) => ({
          reason: error.message.replace(/\.$/, ""),
        }))
      : { reason: 'no model is installed. Run "Galerne: Choose Model"' };
    if (cancel.signal.aborted) return [];

    this.log.info(
      `${document.languageId}, line ${position.line + 1}: ${summary(completion, performance.now() - started)}`,
    );
    if ("reason" in completion) return [];
    const range = pending.range.with({ end: pending.range.end.translate(0, completion.replaces) });
    return [new vscode.InlineCompletionItem(pending.text + completion.text, range)];
  }
}

/** The cursor as it will be once `text` has replaced `range`, which lies within one line. */
function cursorAfter(document: vscode.TextDocument, { range, text }: vscode.SelectedCompletionInfo): Cursor {
  const { line } = range.start;
  const current = document.lineAt(line).text;
  const edited = current.slice(0, range.start.character) + text + current.slice(range.end.character);
  const length = document.lineCount;
  return {
    path: document.uri.fsPath,
    root: vscode.workspace.getWorkspaceFolder(document.uri.with({ scheme: "file", fragment: "" }))?.uri.fsPath,
    lines: {
      length,
      at: (index) => (index === line ? edited : index < length ? document.lineAt(index).text : undefined),
    },
    line,
    column: range.start.character + text.length,
  };
}

/** Never quotes code, since logs get attached to bug reports. */
function summary(completion: Completion, ms: number): string {
  const outcome = "reason" in completion ? `no suggestion, because ${completion.reason}` : "suggested";
  if (!completion.generation) return `${outcome}.`;
  const { computedTokens, promptTokens, device } = completion.generation;
  return `${outcome} (${Math.round(ms)} ms on the ${device}; ${computedTokens} of ${promptTokens} prompt tokens computed).`;
}

import * as vscode from "vscode";
import { BUDGETS } from "../completion/budget.ts";
import { Completer } from "../completion/completer.ts";
import type { Power } from "../completion/power.ts";
import { SUPERSEDED } from "../completion/superseded.ts";
import { silence, type Completion } from "../completion/trace.ts";
import type { ContextMirror } from "./context-mirror.ts";
import { cursorAfter, isCompletable } from "./documents.ts";
import type { Explainer } from "./explainer.ts";
import type { ActiveModels, RoleModel } from "./models/active-models.ts";
import type { Switches } from "./switches.ts";

/** A keystroke is reported as an edit and then as a move of the cursor, within this time. */
const SAME_ACTION_MS = 50;

export class InlineProvider implements vscode.InlineCompletionItemProvider, vscode.Disposable {
  /** What a completer has cached is of no use with another model. */
  private current?: { completer: Completer; model: RoleModel };
  private lastEdit?: { document: vscode.TextDocument; at: number };
  /** What the suggest widget had selected at the last request. */
  private widget?: vscode.SelectedCompletionInfo;
  private readonly subscriptions = [
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && isCompletable(document)) this.lastEdit = { document, at: performance.now() };
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => this.onCursor(textEditor, kind)),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.onCursor(editor)),
  ];

  constructor(
    private readonly models: ActiveModels,
    private readonly mirror: ContextMirror,
    private readonly switches: Switches,
    private readonly explainer: Explainer,
    private readonly power: Power,
  ) {
    this.subscriptions.push(mirror.onDidChangeRules(() => this.forget()));
  }

  async provideInlineCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
    { selectedCompletionInfo, triggerKind }: vscode.InlineCompletionContext,
    token: vscode.CancellationToken,
  ): Promise<vscode.InlineCompletionItem[]> {
    const started = performance.now();
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort(SUPERSEDED));
    // Beside the suggest widget, VS Code shows only what continues the widget's choice.
    this.widget = selectedCompletionInfo;
    const pending = selectedCompletionInfo ?? nothingAt(position);
    const manual = triggerKind === vscode.InlineCompletionTriggerKind.Invoke;
    const completion = await this.suggest(document, pending, { manual, signal: cancel.signal });
    if (cancel.signal.aborted) return [];

    this.explainer.record(document, position, completion, performance.now() - started);
    if ("reason" in completion) return [];
    const range = pending.range.with({ end: pending.range.end.translate(0, completion.replaces) });
    return [new vscode.InlineCompletionItem(pending.text + completion.text, range)];
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
    this.forget();
  }

  private forget(): void {
    this.current?.completer.stop();
    this.current = undefined;
  }

  private onCursor(editor: vscode.TextEditor, kind?: vscode.TextEditorSelectionChangeKind): void {
    const { document, selection } = editor;
    if (editor !== vscode.window.activeTextEditor) return;
    const wasEdited = this.lastEdit?.document === document && performance.now() - this.lastEdit.at < SAME_ACTION_MS;
    this.lastEdit = undefined;
    if (!isCompletable(document) || !selection.isEmpty || !this.switches.isAutomatic(document)) {
      this.current?.completer.stop();
    } else if (!wasEdited) {
      this.current?.completer.moved(cursorAfter(document, nothingAt(selection.active)));
    } else if (kind === vscode.TextEditorSelectionChangeKind.Keyboard) {
      // VS Code asks 50 ms after a keystroke, by when the model can be half done.
      void this.suggest(document, this.expectedAt(document, selection.active));
    }
  }

  /** What VS Code will ask about: the widget's choice, for as long as the word being typed leads to it. */
  private expectedAt(document: vscode.TextDocument, position: vscode.Position): vscode.SelectedCompletionInfo {
    if (this.widget?.range.start.line !== position.line) return nothingAt(position);
    const { text, range: last } = this.widget;
    const range = new vscode.Range(last.start, position);
    const leadsToIt =
      last.start.isBefore(position) && text.toLowerCase().startsWith(document.getText(range).toLowerCase());
    return leadsToIt ? { range, text } : nothingAt(position);
  }

  private async suggest(
    document: vscode.TextDocument,
    pending: vscode.SelectedCompletionInfo,
    options?: Parameters<Completer["suggest"]>[1],
  ): Promise<Completion> {
    const off = this.switches.whyOff(document);
    if (off) return silence(off);
    const cursor = cursorAfter(document, pending);
    const model = await this.models.modelOf("completion");
    if (!model) return silence('no model is ready. Run "Galerne: Choose Model"');
    return this.completer(model)
      .suggest(cursor, options)
      .catch((error: Error) => silence(`of an error. ${error.message.replace(/\.$/, "")}`));
  }

  private completer(model: RoleModel): Completer {
    if (this.current?.model !== model) {
      this.forget();
      const mayWorkAhead = (): boolean =>
        !this.power.isOnBattery && this.switches.isAutomatic(vscode.window.activeTextEditor?.document);
      const budget = BUDGETS[model.kind === "local" ? model.survey.device : "gpu"];
      const provider = this.models.provider("completion");
      this.current = { model, completer: new Completer(provider, this.mirror.context, budget, { mayWorkAhead }) };
    }
    return this.current.completer;
  }
}

function nothingAt(position: vscode.Position): vscode.SelectedCompletionInfo {
  return { range: new vscode.Range(position, position), text: "" };
}

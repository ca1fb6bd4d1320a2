import { basename } from "node:path";
import * as vscode from "vscode";
import { ACTIONS, type Action } from "../../refactor/actions.ts";
import type { Focus } from "../../refactor/refactor.ts";
import { rangeOf } from "./site.ts";

const ICONS: Record<Action, string> = {
  edit: "edit",
  fix: "wrench",
  extract: "symbol-method",
  simplify: "wand",
  types: "symbol-type-parameter",
  document: "book",
  tests: "beaker",
  explain: "comment-discussion",
};

/** Asks the user what to do, while the editor shows which lines it is about. Escape gives undefined. */
export class Questions implements vscode.Disposable {
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    outlineColor: new vscode.ThemeColor("editor.rangeHighlightBorder"),
  });
  /** It is offered again, since a second try is often a rewording. */
  private lastInstruction = "";

  async action(editor: vscode.TextEditor, focus: Focus): Promise<Action | undefined> {
    using _ = this.showing(editor, focus);
    const items = (Object.keys(ACTIONS) as Action[]).map((action) => ({
      action,
      label: `$(${ICONS[action]}) ${ACTIONS[action].title}`,
    }));
    return (await vscode.window.showQuickPick(items, { title: `Refactor ${describe(focus)}` }))?.action;
  }

  async instruction(editor: vscode.TextEditor, focus: Focus): Promise<string | undefined> {
    using _ = this.showing(editor, focus);
    const answer = await vscode.window.showInputBox({
      title: `Edit ${describe(focus)}`,
      placeHolder: "What should change?",
      value: this.lastInstruction,
      ignoreFocusOut: true,
    });
    return answer?.trim() ? (this.lastInstruction = answer.trim()) : undefined;
  }

  dispose(): void {
    this.highlight.dispose();
  }

  private showing(editor: vscode.TextEditor, { region }: Focus): Disposable {
    editor.setDecorations(this.highlight, [rangeOf(editor.document, region)]);
    return { [Symbol.dispose]: () => editor.setDecorations(this.highlight, []) };
  }
}

function describe({ name, region: { first, last } }: Focus): string {
  return `${first === last ? `line ${first + 1}` : `lines ${first + 1}–${last + 1}`} of ${basename(name)}`;
}

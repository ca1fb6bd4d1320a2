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

  async action(editor: vscode.TextEditor, focus: Promise<Focus>): Promise<Action | undefined> {
    const list = vscode.window.createQuickPick<vscode.QuickPickItem & { action: Action }>();
    list.items = (Object.keys(ACTIONS) as Action[]).map((action) => ({
      action,
      label: `$(${ICONS[action]}) ${ACTIONS[action].title}`,
    }));
    return this.ask(list, "Refactor", editor, focus, () => list.selectedItems[0]?.action);
  }

  async instruction(editor: vscode.TextEditor, focus: Promise<Focus>): Promise<string | undefined> {
    const box = vscode.window.createInputBox();
    Object.assign(box, { placeholder: "What should change?", value: this.lastInstruction, ignoreFocusOut: true });
    const answer = await this.ask(box, "Edit", editor, focus, () => box.value.trim() || undefined);
    this.lastInstruction = answer ?? this.lastInstruction;
    return answer;
  }

  dispose(): void {
    this.highlight.dispose();
  }

  /** `input` opens before the file has been parsed, or what the user types meanwhile would go into that file. */
  private async ask<Answer>(
    input: vscode.InputBox | vscode.QuickPick<vscode.QuickPickItem>,
    verb: string,
    editor: vscode.TextEditor,
    focus: Promise<Focus>,
    read: () => Answer | undefined,
  ): Promise<Answer | undefined> {
    const answer = new Promise<Answer | undefined>((resolve) => {
      input.onDidAccept(() => read() !== undefined && resolve(read()));
      input.onDidHide(() => resolve(undefined));
    });
    input.title = verb;
    input.show();
    try {
      const { name, region } = await focus;
      const [first, last] = [region.first + 1, region.last + 1];
      input.title = `${verb} ${first === last ? `line ${first}` : `lines ${first}–${last}`} of ${basename(name)}`;
      editor.setDecorations(this.highlight, [rangeOf(editor.document, region)]);
      return await answer;
    } finally {
      input.dispose();
      editor.setDecorations(this.highlight, []);
    }
  }
}

import * as vscode from "vscode";
import { ACTIONS, type Action } from "../../refactor/actions.ts";
import { shortened } from "../../text/shorten.ts";
import { DOCUMENTS } from "../documents.ts";
import { isProblem } from "./site.ts";

const { QuickFix, Refactor, RefactorExtract, RefactorRewrite } = vscode.CodeActionKind;
const KINDS: Record<Exclude<Action, "fix">, vscode.CodeActionKind> = {
  edit: RefactorRewrite,
  extract: RefactorExtract,
  simplify: RefactorRewrite,
  types: RefactorRewrite,
  document: RefactorRewrite,
  tests: Refactor,
  explain: Refactor,
};
const NOT_CODE = /^(plaintext|markdown|latex|restructuredtext|git-commit|log|json[cl]?|yaml|toml|ini|xml|html|s?css)$/;
const MOST_FIXES = 3;
const QUOTED_CHARACTERS = 50;

export function registerCodeActions(): vscode.Disposable {
  const providedCodeActionKinds = [QuickFix, Refactor];
  return vscode.languages.registerCodeActionsProvider(DOCUMENTS, { provideCodeActions }, { providedCodeActionKinds });
}

function provideCodeActions(
  { languageId }: vscode.TextDocument,
  range: vscode.Range,
  { diagnostics, triggerKind }: vscode.CodeActionContext,
): vscode.CodeAction[] {
  const problems = diagnostics.filter(isProblem).slice(0, MOST_FIXES);
  const fixes = problems.map((problem) => {
    const title = problems.length > 1 ? `Fix "${startOf(problem.message)}"` : ACTIONS.fix.title;
    return Object.assign(codeAction("fix", title, QuickFix, problem), { diagnostics: [problem] });
  });
  // VS Code asks at every move of the cursor, and shows the bulb if it gets anything.
  if (range.isSingleLine && triggerKind === vscode.CodeActionTriggerKind.Automatic) return fixes;
  const suits = ([action]: [Action, unknown]): boolean =>
    action === "edit" || action === "explain" || !NOT_CODE.test(languageId);
  const refactors = (Object.entries(KINDS) as [Action, vscode.CodeActionKind][]).filter(suits);
  return [...fixes, ...refactors.map(([action, kind]) => codeAction(action, ACTIONS[action].title, kind))];
}

function codeAction(action: Action, title: string, kind: vscode.CodeActionKind, ...args: unknown[]): vscode.CodeAction {
  const command = { title, command: `galerne.refactor.${action}`, arguments: args };
  return Object.assign(new vscode.CodeAction(`Galerne: ${title}`, kind.append("galerne")), { command });
}

function startOf(message: string): string {
  return shortened(message.split("\n")[0]!, QUOTED_CHARACTERS);
}

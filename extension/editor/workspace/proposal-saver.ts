import * as vscode from "vscode";
import { SCHEME } from "./proposal-files.ts";
import { activeTab, proposalIn } from "./proposal-tabs.ts";

/** Each save ends a step of undo. VS Code backs up what has been unsaved for a second. */
const PAUSE_MS = 250;

/**
 * Saves what is typed in a proposal to memory, so that VS Code neither backs it up nor asks about it on closing.
 * `TextDocument.save` would run the formatter, and trim the space that was just typed.
 */
export function keepProposalsSaved(): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const save = async (): Promise<void> => {
    // The command saves whatever is active. A round trip first brings in any news of a switch to another tab.
    await vscode.commands.executeCommand("noop");
    const tab = activeTab();
    if (proposalIn(tab) && tab?.isDirty)
      await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
  };
  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => void save(), PAUSE_MS);
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === SCHEME && schedule()),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor?.document.uri.scheme === SCHEME && schedule()),
    { dispose: () => clearTimeout(timer) },
  );
}

import pLimit from "p-limit";
import * as vscode from "vscode";
import { SCHEME } from "./proposal-files.ts";
import { activeTab, proposalIn } from "./proposal-tabs.ts";

/** Each save ends a step of undo. VS Code backs up what has been unsaved for a second. */
const PAUSE_MS = 250;

/** Saves what is typed in a proposal to memory, so that VS Code neither backs it up nor asks about it on closing. */
export class ProposalSaver implements vscode.Disposable {
  /** Closing a diff goes through this too, since it changes which editor is active. */
  readonly inTurn = pLimit(1);
  private timer?: NodeJS.Timeout;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.schedule(document)),
    vscode.window.onDidChangeActiveTextEditor((editor) => this.schedule(editor?.document)),
  );

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private schedule(document: vscode.TextDocument | undefined): void {
    if (document?.uri.scheme !== SCHEME) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.inTurn(saveActiveProposal), PAUSE_MS);
  }
}

/** `TextDocument.save` would run the formatter, and trim the space that was just typed. */
async function saveActiveProposal(): Promise<void> {
  // The command saves whatever is active. A round trip first brings in any news of a switch to another tab.
  await vscode.commands.executeCommand("noop");
  const tab = activeTab();
  if (!proposalIn(tab) || !tab?.isDirty) return;
  await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
}

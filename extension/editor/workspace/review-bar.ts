import * as vscode from "vscode";
import type { Proposal } from "../../workspace/review.ts";
import { withoutIcons } from "../models/notices.ts";

/** Ahead of the branch, so that a narrow window does not hide them. */
const PRIORITY = 20_000;

/** The status bar while a proposal is in front: Accept and Reject in words, and the warning. */
export class ReviewBar implements vscode.Disposable {
  private readonly buttons = [
    item("accept", 0, { name: "Accept Proposal", text: "$(check) Accept", command: "galerne.acceptProposal" }),
    item("reject", 1, { name: "Reject Proposal", text: "$(discard) Reject", command: "galerne.rejectProposal" }),
  ];
  private readonly warning = item("warning", 2, {
    name: "Proposal's Warning",
    backgroundColor: new vscode.ThemeColor("statusBarItem.warningBackground"),
  });

  show(proposal: Proposal | undefined): void {
    for (const button of this.buttons) button[proposal ? "show" : "hide"]();
    if (!proposal?.warning) return this.warning.hide();
    this.warning.text = `$(warning) ${withoutIcons(proposal.warning)}`;
    this.warning.tooltip = proposal.warning;
    this.warning.show();
  }

  dispose(): void {
    for (const each of [...this.buttons, this.warning]) each.dispose();
  }
}

function item(id: string, place: number, look: Partial<vscode.StatusBarItem>): vscode.StatusBarItem {
  const made = vscode.window.createStatusBarItem(
    `galerne.review.${id}`,
    vscode.StatusBarAlignment.Left,
    PRIORITY - place,
  );
  return Object.assign(made, { tooltip: look.name }, look);
}

import * as vscode from "vscode";
import { SCHEME } from "./proposal-files.ts";

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

export function activeTab(): vscode.Tab | undefined {
  return vscode.window.tabGroups.activeTabGroup.activeTab;
}

/** The `id` of the `ProposalDiff` that `tab` shows, if it shows one. */
export function proposalIn(tab: vscode.Tab | undefined): string | undefined {
  const uri = tab?.input instanceof vscode.TabInputTextDiff ? tab.input.modified : undefined;
  return uri?.scheme === SCHEME ? uri.authority : undefined;
}

import * as vscode from "vscode";
import { afterCollision, type Proposal, type Review, type Verdict } from "../../workspace/review.ts";
import { markerIn } from "../../workspace/text/merge.ts";
import { Collision } from "../../workspace/workspace.ts";
import { inert } from "../models/notices.ts";
import type { EditorWorkspace } from "./editor-workspace.ts";
import { allTabs, ProposalDiff, proposalIn } from "./proposal-diff.ts";
import { ProposalFiles, SCHEME } from "./proposal-files.ts";
import { keepProposalsSaved } from "./proposal-saver.ts";
import { ProposalWarnings } from "./proposal-warnings.ts";

type Choice = "accept" | "reject";

/** Shows proposals as diffs, each until the user accepts it, rejects it or closes its tab. */
export class Reviews implements vscode.Disposable {
  private readonly files = new ProposalFiles();
  private readonly warnings = new ProposalWarnings();
  /** By the query of the right side's address. `choose` is set while a diff waits for the user. */
  private readonly open = new Map<string, { diff: ProposalDiff; choose?: (choice: Choice) => void }>();
  private readonly subscriptions = vscode.Disposable.from(
    this.warnings,
    keepProposalsSaved(),
    vscode.workspace.registerFileSystemProvider(SCHEME, this.files, { isCaseSensitive: true }),
    vscode.window.tabGroups.onDidChangeTabs(() => this.followTabs()),
    vscode.commands.registerCommand("galerne.acceptProposal", (uri?: unknown) => this.choose("accept", uri)),
    vscode.commands.registerCommand("galerne.rejectProposal", (uri?: unknown) => this.choose("reject", uri)),
  );

  constructor(private readonly workspace: EditorWorkspace) {
    this.followTabs();
  }

  readonly review: Review = async (proposal) => {
    const real = this.workspace.uriOf(proposal.path);
    const diff = new ProposalDiff(proposal, real, this.files);
    const outcome = await this.whileShown(diff, () => this.settle(diff));
    if (!("isAccepted" in outcome)) return this.review(outcome);
    if (outcome.isAccepted && proposal.after !== undefined) await reveal(real, diff.line);
    return outcome;
  };

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async whileShown<T>(diff: ProposalDiff, work: () => Promise<T>): Promise<T> {
    this.open.set(diff.right.query, { diff });
    using _ = this.warnings.add(diff);
    try {
      await diff.show();
      return await work();
    } finally {
      await diff.close();
      this.open.delete(diff.right.query);
    }
  }

  /** Gives a proposal to show in this one's place if the file has changed under it. */
  private async settle(diff: ProposalDiff): Promise<Verdict | Proposal> {
    while ((await this.nextChoice(diff)) === "accept") {
      const { text } = diff;
      const altered = { ...diff.proposal, after: diff.proposal.after === undefined ? undefined : text };
      try {
        const marker = markerIn(text);
        if (marker !== undefined && markerIn(altered.before ?? "") === undefined) {
          throw new Error(
            `Line ${marker + 1} still marks a collision. Keep the text that you want, and drop the marks.`,
          );
        }
        await this.workspace.apply([altered]);
        return { isAccepted: true, text };
      } catch (error) {
        if (error instanceof Collision) return afterCollision(altered, await this.workspace.read(altered.path));
        void vscode.window.showErrorMessage(`Galerne: ${inert((error as Error).message)}`);
      }
    }
    return { isAccepted: false };
  }

  private nextChoice(diff: ProposalDiff): Promise<Choice> {
    return new Promise((choose) => {
      this.open.set(diff.right.query, { diff, choose });
      this.followTabs();
    });
  }

  /** A title bar's button passes its own editor's address, which need not be the active one. */
  private choose(choice: Choice, uri: unknown): void {
    const id = uri instanceof vscode.Uri ? uri.query : proposalIn(vscode.window.tabGroups.activeTabGroup.activeTab);
    this.open.get(id ?? "")?.choose?.(choice);
  }

  private followTabs(): void {
    for (const { diff, choose } of this.open.values()) if (diff.tabs.length === 0) choose?.("reject");
    // These come back with a reloaded window, or by "Reopen Closed Editor".
    const stray = allTabs().filter((tab) => proposalIn(tab) !== undefined && !this.open.has(proposalIn(tab)!));
    if (stray.length > 0) vscode.window.tabGroups.close(stray).then(undefined, () => {});
  }
}

/** In the group that shows it already, if one does. */
async function reveal(uri: vscode.Uri, line: number): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.window.showTextDocument(uri, { viewColumn: shown?.viewColumn, preview: false, selection });
}

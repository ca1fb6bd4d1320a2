import * as vscode from "vscode";
import { afterCollision, type Proposal, type Review, type Verdict } from "../../workspace/review.ts";
import { markerIn } from "../../workspace/text/merge.ts";
import { Collision } from "../../workspace/workspace.ts";
import { showError } from "../models/notices.ts";
import type { EditorWorkspace } from "./editor-workspace.ts";
import { ProposalDiff, type Choice } from "./proposal-diff.ts";
import { ProposalFiles, SCHEME } from "./proposal-files.ts";
import { ProposalSaver } from "./proposal-saver.ts";
import { activeTab, allTabs, proposalIn } from "./proposal-tabs.ts";
import { ReviewBar } from "./review-bar.ts";

/** Shows proposals as diffs, each until the user accepts it, rejects it or closes its tab. */
export class Reviews implements vscode.Disposable {
  private readonly files = new ProposalFiles();
  private readonly saver = new ProposalSaver();
  private readonly bar = new ReviewBar();
  private readonly open = new Map<string | undefined, ProposalDiff>();
  private readonly subscriptions = vscode.Disposable.from(
    this.bar,
    this.saver,
    vscode.workspace.registerFileSystemProvider(SCHEME, this.files, { isCaseSensitive: true }),
    // The event also comes for a change of language.
    vscode.workspace.onDidCloseTextDocument(
      ({ uri, isClosed }) => isClosed && uri.scheme === SCHEME && this.files.delete(uri),
    ),
    vscode.window.tabGroups.onDidChangeTabs(() => this.followTabs()),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.followTabs()),
    vscode.commands.registerCommand("galerne.acceptProposal", (uri?: unknown) => this.choose("accept", uri)),
    vscode.commands.registerCommand("galerne.rejectProposal", (uri?: unknown) => this.choose("reject", uri)),
  );

  constructor(private readonly workspace: EditorWorkspace) {
    this.followTabs();
  }

  readonly review: Review = async (proposal) => {
    const real = this.workspace.uriOf(proposal.path);
    const diff = new ProposalDiff(proposal, this.workspace.nameOf(proposal.path), this.files);
    this.open.set(diff.id, diff);
    let outcome: Verdict | Proposal;
    try {
      await diff.show(real);
      outcome = await this.settle(diff);
    } finally {
      await this.saver.inTurn(() => diff.close());
      this.open.delete(diff.id);
    }
    if (!("isAccepted" in outcome)) return this.review(outcome);
    if (outcome.isAccepted && proposal.after !== undefined) await reveal(real, diff.line);
    return outcome;
  };

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Gives a proposal to show in this one's place if the file has changed under it. */
  private async settle(diff: ProposalDiff): Promise<Verdict | Proposal> {
    while ((await diff.nextChoice()) === "accept") {
      try {
        return await this.accept(diff.altered);
      } catch (error) {
        // The diff stays open, so that the user can remove the cause and accept again.
        void showError(error as Error);
      }
    }
    return { isAccepted: false };
  }

  private async accept(proposal: Proposal): Promise<Verdict | Proposal> {
    const { path, before = "", after = "" } = proposal;
    const line = markerIn(before) === undefined ? markerIn(after) : undefined;
    if (line !== undefined) throw new Error(`Delete the collision's marks first, from line ${line + 1} on.`);
    try {
      await this.workspace.apply([proposal]);
      return { isAccepted: true, text: after };
    } catch (error) {
      if (!(error instanceof Collision)) throw error;
      return afterCollision(proposal, await this.workspace.read(path));
    }
  }

  /** A title bar's button passes its own editor's address, which need not be the active one. */
  private choose(choice: Choice, uri: unknown): void {
    this.open.get(uri instanceof vscode.Uri ? uri.authority : proposalIn(activeTab()))?.choose(choice);
  }

  private followTabs(): void {
    this.bar.show(this.open.get(proposalIn(activeTab()))?.proposal);
    for (const diff of this.open.values()) diff.rejectIfClosed();
    // These come back with a reloaded window, or by "Reopen Closed Editor".
    const stray = allTabs().filter((tab) => proposalIn(tab) !== undefined && !this.open.has(proposalIn(tab)));
    // That fails for a tab which an earlier call has closed meanwhile.
    if (stray.length > 0) vscode.window.tabGroups.close(stray).then(undefined, () => {});
  }
}

/** In the group that shows it already, if one does. */
async function reveal(uri: vscode.Uri, line: number): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.window.showTextDocument(uri, { viewColumn: shown?.viewColumn, preview: false, selection });
}

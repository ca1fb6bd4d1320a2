import { basename } from "node:path";
import * as vscode from "vscode";
import type { Proposal } from "../../workspace/review.ts";
import { commonEnds } from "../../workspace/text/hunks.ts";
import { linesOf, withLf } from "../../workspace/text/lines.ts";
import { markerIn } from "../../workspace/text/merge.ts";
import { inert } from "../models/notices.ts";
import { documentAt } from "./open-documents.ts";
import type { ProposalFiles } from "./proposal-files.ts";
import { allTabs, proposalIn } from "./proposal-tabs.ts";

export type Choice = "accept" | "reject";

/** One proposal in VS Code's diff editor. */
export class ProposalDiff {
  readonly id: string;
  /** Where the user should look first, from 0. */
  readonly line: number;
  private choice = Promise.withResolvers<Choice>();
  private wasShown: boolean = false;
  private readonly left: vscode.Uri;
  private readonly right: vscode.Uri;

  constructor(
    readonly proposal: Proposal,
    private readonly name: string,
    files: ProposalFiles,
  ) {
    const { before = "", after } = proposal;
    this.left = files.add(name, before, true);
    this.right = files.add(name, after ?? "", after === undefined);
    this.id = this.right.authority;
    this.line = markerIn(after ?? "") ?? commonEnds(linesOf(before), linesOf(after ?? "")).head;
  }

  /** With the right side as the user has left it. */
  get altered(): Proposal {
    const document = this.proposal.after === undefined ? undefined : documentAt(this.right);
    return document ? { ...this.proposal, after: withLf(document.getText()) } : this.proposal;
  }

  /** `real` is the document that the proposal is for, whose language the user may have set. */
  async show(real: vscode.Uri): Promise<void> {
    const { title, before, after, warning } = this.proposal;
    const fate = before === undefined ? "new, " : after === undefined ? "deleted, " : "";
    const label = `${basename(this.name)} (${fate}${title})`;
    const selection = new vscode.Range(this.line, 0, this.line, 0);
    // Without `override`, the name of a notebook would open the notebooks' diff editor.
    const options = { preview: false, override: true, selection };
    // `openTextDocument` would keep both sides, and their entries in the Problems view, for minutes after the tab.
    await vscode.commands.executeCommand("vscode.diff", this.left, this.right, label, options);
    this.wasShown = true;
    // This also brings the left side along, which VS Code leaves at the top if the last diff opened at the same line.
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.authority === this.id);
    editor?.revealRange(selection, vscode.TextEditorRevealType.AtTop);
    const language = documentAt(real)?.languageId;
    for (const side of [this.left, this.right].map(documentAt)) {
      if (side && language) await vscode.languages.setTextDocumentLanguage(side, language);
    }
    if (warning) void vscode.window.showWarningMessage(inert(warning));
  }

  choose(choice: Choice): void {
    this.choice.resolve(choice);
  }

  /** A choice made since the last call counts, so that none is lost while the diff opens. */
  async nextChoice(): Promise<Choice> {
    this.rejectIfClosed();
    const choice = await this.choice.promise;
    this.choice = Promise.withResolvers();
    return choice;
  }

  rejectIfClosed(): void {
    if (this.wasShown && this.tabs.length === 0) this.choose("reject");
  }

  async close(): Promise<void> {
    // Or VS Code would ask whether to.
    if (this.tabs.length > 0) await documentAt(this.right)?.save();
    await vscode.window.tabGroups.close(this.tabs);
  }

  private get tabs(): vscode.Tab[] {
    return allTabs().filter((tab) => proposalIn(tab) === this.id);
  }
}

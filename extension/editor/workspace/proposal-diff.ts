import { basename } from "node:path";
import * as vscode from "vscode";
import type { Proposal } from "../../workspace/review.ts";
import { commonEnds } from "../../workspace/text/hunks.ts";
import { linesOf, withLf } from "../../workspace/text/lines.ts";
import { markerIn } from "../../workspace/text/merge.ts";
import { documentAt } from "./editor-file.ts";
import { SCHEME, type ProposalFiles } from "./proposal-files.ts";

/** One proposal in VS Code's diff editor. */
export class ProposalDiff {
  readonly left: vscode.Uri;
  readonly right: vscode.Uri;
  /** Where the user should look first, from 0. */
  readonly line: number;

  /** `real` is the document that the proposal is for. */
  constructor(
    readonly proposal: Proposal,
    private readonly real: vscode.Uri,
    private readonly files: ProposalFiles,
  ) {
    const { before = "", after } = proposal;
    this.left = files.add(real.fsPath, before, true);
    this.right = files.add(real.fsPath, after ?? "", after === undefined);
    this.line = markerIn(after ?? "") ?? commonEnds(linesOf(before), linesOf(after ?? "")).head;
  }

  get tabs(): vscode.Tab[] {
    return allTabs().filter((tab) => proposalIn(tab) === this.right.query);
  }

  /** The right side, as the user has left it. */
  get text(): string {
    return withLf(documentAt(this.right)?.getText() ?? this.proposal.after ?? "");
  }

  async show(): Promise<void> {
    const { title, before, after } = this.proposal;
    const language = documentAt(this.real)?.languageId;
    for (const side of [this.left, this.right]) {
      const document = await vscode.workspace.openTextDocument(side);
      if (language && language !== document.languageId)
        await vscode.languages.setTextDocumentLanguage(document, language);
    }
    const fate = before === undefined ? "new, " : after === undefined ? "deleted, " : "";
    const label = `${basename(this.real.fsPath)} (${fate}${title})`;
    const options = { preview: false, selection: new vscode.Range(this.line, 0, this.line, 0) };
    await vscode.commands.executeCommand("vscode.diff", this.left, this.right, label, options);
  }

  async close(): Promise<void> {
    // Or VS Code would ask whether to.
    const document = documentAt(this.right);
    if (document?.isDirty) await document.save();
    await vscode.window.tabGroups.close(this.tabs);
    for (const side of [this.left, this.right]) this.files.delete(side);
  }
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** The query of the right side's address, if `tab` shows a proposal. */
export function proposalIn(tab: vscode.Tab | undefined): string | undefined {
  const uri = tab?.input instanceof vscode.TabInputTextDiff ? tab.input.modified : undefined;
  return uri?.scheme === SCHEME ? uri.query : undefined;
}

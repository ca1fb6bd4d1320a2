import * as vscode from "vscode";
import { ACTIONS, type Action } from "../../refactor/actions.ts";
import { focusOn, propose, subjectOf, type Focus, type Request } from "../../refactor/refactor.ts";
import { prefill } from "../../refactor/rewrite.ts";
import type { Progress, Work } from "../../refactor/work.ts";
import type { Review } from "../../workspace/review.ts";
import type { ContextMirror } from "../context-mirror.ts";
import type { ActiveModels } from "../models/active-models.ts";
import { announce, cancellably, inform, showError } from "../models/notices.ts";
import type { EditorWorkspace } from "../workspace/editor-workspace.ts";
import { registerCodeActions } from "./code-actions.ts";
import { Questions } from "./questions.ts";
import { problemsIn, rangeOf, siteIn } from "./site.ts";

/** The refactor commands: from the cursor, through the model, to a review. */
export class Refactors implements vscode.Disposable {
  private readonly questions = new Questions();
  private readonly subscriptions = vscode.Disposable.from(
    this.questions,
    registerCodeActions(),
    vscode.commands.registerCommand("galerne.refactor", () => this.start(undefined)),
    ...(Object.keys(ACTIONS) as Action[]).map((action) =>
      // A menu passes the file's address, and the light bulb a diagnostic.
      vscode.commands.registerCommand(`galerne.refactor.${action}`, (about: unknown) =>
        this.start(action, about instanceof vscode.Diagnostic ? about : undefined),
      ),
    ),
  );

  constructor(
    private readonly models: ActiveModels,
    private readonly mirror: ContextMirror,
    private readonly workspace: EditorWorkspace,
    private readonly review: Review,
  ) {}

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Without an `action`, the user picks one. */
  private async start(action: Action | undefined, diagnostic?: vscode.Diagnostic): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return void inform("Galerne: Open a file, and put the cursor in the code to work on.");
    const ahead = new AbortController();
    await this.run(editor, action, diagnostic, ahead).catch((error: Error) => this.report(error));
    ahead.abort();
  }

  /** `ahead` ends the work that is done while the user is asked. */
  private async run(
    editor: vscode.TextEditor,
    known: Action | undefined,
    diagnostic: vscode.Diagnostic | undefined,
    ahead: AbortController,
  ): Promise<void> {
    const { models, workspace } = this;
    const site = siteIn(editor, workspace.pathOf(editor.document), diagnostic);
    const problems = problemsIn(editor, diagnostic);
    const work: Work = {
      provider: models.provider("chat"),
      context: this.mirror.context,
      onNotice: (notice) => models.log.warn(notice),
    };
    const focusing = focusOn(work, workspace, site, known ?? "edit");
    const isAsking = known === undefined || known === "edit";
    // A failure of the prefill comes again with the request, and is reported then.
    const prefilled = isAsking && this.prefill({ ...work, signal: ahead.signal }, focusing).catch(() => {});
    const action = known ?? (await this.questions.action(editor, focusing));
    const instruction = action === "edit" ? await this.questions.instruction(editor, focusing) : "";
    if (action === undefined || instruction === undefined) return;
    const focus = await (known ? focusing : focusOn(work, workspace, site, action));
    if (action === "explain") return explain(editor, focus);

    if (action !== "tests") await workspace.checkEditable(focus.path);
    const request: Request = { action, instruction, problems };
    const { title } = ACTIONS[action];
    const outcome = await cancellably(`Galerne: ${title}`, async (signal, report) => {
      signal.addEventListener("abort", () => ahead.abort());
      // The request needs all of that work, and finds it in the cache only once it is over.
      await prefilled;
      const onProgress = distinct(report);
      const proposal = await propose({ ...work, signal, onProgress }, workspace, focus, request);
      signal.throwIfAborted();
      return { proposal };
    });
    if (outcome?.proposal) await this.review(outcome.proposal);
    else if (outcome) void inform("Galerne: The model left the code as it was.");
  }

  /** A server is sent nothing until the user has asked. */
  private async prefill(work: Work, focusing: Promise<Focus>): Promise<void> {
    const [model, focus] = await Promise.all([this.models.modelOf("chat"), focusing]);
    if (model?.kind === "local") await prefill(work, await subjectOf(work, this.workspace, focus));
  }

  private report(error: Error): void {
    const { state, log } = this.models;
    if (!state.models.chat || state.error === error.message) return void announce(error, log);
    void showError(error);
  }
}

async function explain(editor: vscode.TextEditor, { region }: Focus): Promise<void> {
  const { start, end } = rangeOf(editor.document, region);
  if (editor.selection.isEmpty) editor.selection = new vscode.Selection(start, end);
  await vscode.commands.executeCommand(
    "galerne.ask",
    ACTIONS.explain.instruction.replace("the selected code", "@selection"),
  );
}

/** Tells `report` of progress only when its wording changes, which is far less often than a token comes. */
function distinct(report: (message: string) => void): (progress: Progress) => void {
  let last = "";
  return ({ stage, lines }) => {
    const message = stage === "reasoning" ? "reasoning…" : `${stage} line ${Math.max(1, lines)}…`;
    if (message !== last) report((last = message));
  };
}

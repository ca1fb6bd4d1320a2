import * as vscode from "vscode";
import { noteOnAlteration } from "../../chat/altered.ts";
import { targetOf, type Target } from "../../chat/code-target.ts";
import type { Conversation } from "../../chat/history/conversation.ts";
import type { Turn } from "../../chat/history/transcript.ts";
import { FileNames } from "../../chat/links.ts";
import { applyBlock, type CodeBlock } from "../../refactor/apply.ts";
import { isCompletable } from "../documents.ts";
import { cancellably, inform } from "../models/notices.ts";
import { linesOf } from "../refactor/site.ts";
import type { EditorWorkspace } from "../workspace/editor-workspace.ts";
import type { ChatServices } from "./services.ts";

/** At the cursor, or in place of the selection. */
export async function insertCode(code: string): Promise<void> {
  const { document, viewColumn } = codeEditor() ?? {};
  if (!document) throw new Error("No file is open. Open the one that the code is for.");
  const editor = await vscode.window.showTextDocument(document, viewColumn);
  // A snippet takes the indentation of its line.
  const isInserted = await editor.insertSnippet(new vscode.SnippetString().appendText(code.replace(/\n$/, "")));
  if (!isInserted) throw new Error("The editor did not take the code. Check that its file is not read-only.");
}

/** Fits a block of `turn` into its file, and offers the result for review. */
export async function applyCode(
  block: CodeBlock,
  turn: Turn,
  conversation: Conversation,
  { workspace, review, models, mirror }: ChatServices,
): Promise<void> {
  const files = new FileNames(workspace, conversation.turns);
  const { path, ...target } = await targetOf(block, files, workspace, shownIn(workspace));
  const [name, before] = [workspace.nameOf(path), await workspace.read(path)];
  await workspace.checkEditable(path);
  const result = await cancellably(`Galerne is fitting the code into ${name}`, (signal) => {
    const work = { provider: models.provider("chat"), context: mirror.context, signal };
    return applyBlock(work, block, { ...target, name, text: before });
  });
  if (!result) return;
  if (result.text === before) return inform(`${name} has this code already.`);

  const proposal = { title: "Apply Code", path, before, after: result.text, warning: result.warning };
  const note = noteOnAlteration(turn, name, proposal, await review(proposal));
  if (note) await conversation.add(note);
}

function shownIn(workspace: EditorWorkspace): Target | undefined {
  const editor = codeEditor();
  if (!editor) return undefined;
  const selection = editor.selection.isEmpty ? undefined : linesOf(editor.selection);
  return { path: workspace.pathOf(editor.document), language: editor.document.languageId, selection };
}

/** The active editor may show an attachment, a proposal or the output. */
function codeEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor && isCompletable(editor.document));
}

import * as vscode from "vscode";
import type { Attachment } from "../../chat/mentions/mention.ts";

const SCHEME = "galerne-sent";

/** Shows attachments exactly as they were sent, in editors that cannot be changed and leave no file behind. */
export class SentTexts implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? "Open this from the chat again.",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.query)),
  );

  /** `key` tells this attachment from all others. */
  async show(key: string, { label, text, notice }: Attachment): Promise<void> {
    if (text === "") throw new Error(`Nothing was sent for ${label}. ${notice ?? ""}`.trim());
    this.texts.set(key, text);
    const path = `${label.replaceAll(/[/\\]/g, "\u2215")} (as sent).md`;
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path, query: key }), { preview: true });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

// The panel's only way out.
import type { FromPanel } from "../extension/chat/panel-messages.ts";

const vscode = acquireVsCodeApi<{ draft?: string }>();

export function send(message: FromPanel): void {
  vscode.postMessage(message);
}

/** VS Code keeps this while the view is hidden, and across a reload of the window. */
export const savedDraft = {
  read: (): string => vscode.getState()?.draft ?? "",
  write: (draft: string): void => void vscode.setState({ draft }),
};

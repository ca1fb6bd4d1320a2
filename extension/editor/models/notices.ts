import * as vscode from "vscode";
import { isKeyRefused } from "../../providers/server-access.ts";

const RETRY = "Try Again";

/** Notifications turn [text](command:…) into a link, and a message can quote a model file or a server. */
export function inert(message: string): string {
  return message.replaceAll("](", "] (");
}

/** A name must not be read as an icon. */
export function withoutIcons(label: string): string {
  return label.replaceAll("$(", "\\$(");
}

export function joined(...parts: (string | false | undefined)[]): string {
  return withoutIcons(parts.filter(Boolean).join(" · "));
}

export async function inform(message: string): Promise<void> {
  await vscode.window.showInformationMessage(inert(message));
}

export function showError({ message }: Error, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showErrorMessage(`Galerne: ${inert(message)}`, ...buttons);
}

/** Shows an error, with the command that mends it. Gives whether the user wants another try. */
export async function announce(
  error: Error,
  log: vscode.LogOutputChannel,
  { canRetry = false }: { canRetry?: boolean } = {},
): Promise<boolean> {
  log.error(error.message);
  const [button, command] = isKeyRefused(error) ? ["Set Key", "setKey"] : ["Choose Model", "chooseModel"];
  const buttons = canRetry ? [RETRY, button] : [button];
  const pressed = await showError(error, ...buttons);
  if (pressed === button) await vscode.commands.executeCommand(`galerne.${command}`);
  return pressed === RETRY;
}

/** Runs `work` under a notification that can cancel it. Gives undefined if it was cancelled. */
export async function cancellably<T>(
  title: string,
  work: (signal: AbortSignal, report: (message: string) => void) => Promise<T>,
): Promise<T | undefined> {
  const options = { title: inert(title), location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    return work(cancel.signal, (message) => progress.report({ message })).catch((error: unknown) => {
      if (!cancel.signal.aborted) throw error;
      return undefined;
    });
  });
}

import * as vscode from "vscode";

/**
 * Shows that another extension has a model at work, and lets the user stop that. Before version 1.127, VS Code does
 * not pass a cancel on to a provider whose reply has begun.
 */
export class RunningReplies implements vscode.Disposable {
  private readonly running = new Set<AbortController>();
  private readonly item = vscode.window.createStatusBarItem("galerne.replying", vscode.StatusBarAlignment.Right);

  constructor() {
    this.item.name = "Galerne's replies to other extensions";
    this.item.text = "$(debug-stop) Stop Galerne's reply";
    this.item.tooltip = "A model on this machine is replying to VS Code's chat or to another extension.";
    this.item.command = "galerne.stopReplies";
  }

  async run<T>(token: vscode.CancellationToken, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const cancel = new AbortController();
    if (token.isCancellationRequested) cancel.abort();
    const listener = token.onCancellationRequested(() => cancel.abort());
    this.running.add(cancel);
    this.item.show();
    try {
      return await work(cancel.signal);
    } finally {
      listener.dispose();
      this.running.delete(cancel);
      if (this.running.size === 0) this.item.hide();
    }
  }

  stop(): void {
    for (const cancel of this.running) cancel.abort();
  }

  dispose(): void {
    this.stop();
    this.item.dispose();
  }
}

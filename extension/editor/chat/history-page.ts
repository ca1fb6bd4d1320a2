import * as vscode from "vscode";
import type { Chat } from "../../chat/chat.ts";
import type { History } from "../../chat/history/history.ts";
import { toMarkdown } from "../../chat/history/markdown.ts";
import type { ToPanel } from "../../chat/panel-messages.ts";
import type { LocalEngine } from "../../providers/local-engine.ts";

/** What the panel's list of conversations asks for. */
export class HistoryPage {
  private query: string = "";
  private searching?: AbortController;

  constructor(
    private readonly history: History,
    private readonly chat: Chat,
    private readonly post: (message: ToPanel) => void,
  ) {}

  /** Each keystroke ends the search before it. */
  async search(query: string = this.query): Promise<void> {
    this.query = query;
    this.searching?.abort();
    const { signal } = (this.searching = new AbortController());
    try {
      this.post({ type: "history", query, entries: await this.history.list(query, signal) });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async rename(id: string, title: string): Promise<void> {
    await this.history.rename(id, title).finally(() => this.search());
    await this.chat.refresh();
  }

  /** The page has asked the user already. */
  async remove(id: string, engine: LocalEngine): Promise<void> {
    if (id === this.chat.conversation.id) await this.chat.open();
    // It may have been opened again meanwhile.
    await this.history.remove(id, engine).finally(() => Promise.all([this.search(), this.chat.refresh()]));
  }

  async export(id: string): Promise<void> {
    const content = toMarkdown(await this.history.open(id));
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: "markdown", content }));
  }
}

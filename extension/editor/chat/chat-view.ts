import * as vscode from "vscode";
import { countLines, span } from "../../chat/mentions/block.ts";
import { mentionOf } from "../../chat/mentions/syntax.ts";
import type { ToPanel } from "../../chat/panel-messages.ts";
import { rootHolding } from "../../workspace/paths.ts";
import { showError } from "../models/notices.ts";
import { MentionSources } from "./mention-sources.ts";
import { panelPage } from "./page.ts";
import type { Panel } from "./panel.ts";
import type { Activity } from "./panel-status.ts";
import type { ChatServices } from "./services.ts";

const VIEW = "galerne.chat";

/** The chat's view and its commands. What answers them is loaded when the first is used. */
export class ChatView implements vscode.WebviewViewProvider, vscode.Disposable {
  private view?: vscode.WebviewView;
  private panel?: Promise<Panel>;
  /** Resolves when the view's page listens. */
  private loaded = Promise.withResolvers<void>();
  private readonly activity: Activity = {};
  private readonly editor = new MentionSources();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly extension: vscode.ExtensionContext,
    private readonly services: ChatServices,
  ) {
    const commands: Record<string, (...args: unknown[]) => Promise<unknown>> = {
      openChat: () => this.reveal("chat"),
      newChat: () => this.send({ type: "new" }).then(() => this.reveal("chat")),
      showChatHistory: () => this.reveal("history"),
      addSelectionToChat: () => this.reveal("chat", `${this.selectionMention()} `),
      addFileToChat: (clicked, all) => this.reveal("chat", `${this.fileMentions(all, clicked)} `),
      ask: (question) => this.ask(question),
    };
    this.subscriptions = vscode.Disposable.from(
      this.editor,
      // The page keeps its place in a long conversation while another view is shown.
      vscode.window.registerWebviewViewProvider(VIEW, this, { webviewOptions: { retainContextWhenHidden: true } }),
      ...Object.entries(commands).map(([name, run]) =>
        vscode.commands.registerCommand(`galerne.${name}`, (...args: unknown[]) => this.reporting(() => run(...args))),
      ),
    );
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const folder = vscode.Uri.joinPath(this.extension.extensionUri, "dist", "webview");
    this.view = view;
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    view.webview.onDidReceiveMessage((message: unknown) => this.reporting(() => this.send(message)));
    view.webview.html = panelPage(view.webview.asWebviewUri(folder).toString());
    view.onDidDispose(() => {
      if (this.view === view) [this.view, this.loaded] = [undefined, Promise.withResolvers()];
    });
  }

  show(change: Activity): void {
    Object.assign(this.activity, change);
    this.panel?.then((panel) => panel.showStatus()).catch(() => {});
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.panel?.then((panel) => panel.dispose()).catch(() => {});
  }

  private async send(message: unknown): Promise<void> {
    this.panel ??= import("./panel.ts").then(({ Panel }) =>
      Panel.open(this.services, {
        editor: this.editor,
        activity: this.activity,
        memory: this.extension.workspaceState,
        post: (message) => this.post(message),
        onLoad: () => this.loaded.resolve(),
      }),
    );
    await (await this.panel).receive(message);
  }

  private post(message: ToPanel): void {
    void this.view?.webview.postMessage(message);
  }

  private async reveal(page: "chat" | "history", insert?: string): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    await this.loaded.promise;
    this.post({ type: "show", page, insert });
  }

  /** Ends when the answer does. */
  private async ask(given: unknown): Promise<void> {
    const question = given ?? (await vscode.window.showInputBox({ prompt: "A question for the chat" }));
    if (question) await Promise.all([this.send({ type: "ask", question }), this.reveal("chat")]);
  }

  /** By its lines where it can be, so that the user can go on to select something else. */
  private selectionMention(): string {
    const { workspace } = this.services;
    const selection = this.editor.selection();
    if (!selection) throw new Error("Nothing is selected. Select some code first.");
    const { path, first, text, cell } = selection;
    if (cell !== undefined || rootHolding(workspace.roots, path) === undefined) return "@selection";
    return mentionOf(workspace.nameOf(path), `:${span(first, countLines(text))}`);
  }

  /** The explorer passes the item that was clicked and all that are selected, and a tab its file. */
  private fileMentions(all: unknown, clicked: unknown = vscode.window.activeTextEditor?.document.uri): string {
    const uris = (Array.isArray(all) ? all : [clicked]).filter((uri) => uri instanceof vscode.Uri);
    const files = uris.filter(({ scheme }) => scheme === "file");
    if (files.length === 0) throw new Error("No saved file is open. Open one, or select its text and add that.");
    return files.map(({ fsPath }) => mentionOf(this.services.workspace.nameOf(fsPath))).join(" ");
  }

  private async reporting(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      void showError(error as Error);
    }
  }
}

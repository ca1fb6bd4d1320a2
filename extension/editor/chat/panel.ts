import * as vscode from "vscode";
import { Chat } from "../../chat/chat.ts";
import type { Guardrails } from "../../chat/exchange.ts";
import { parseFromPanel } from "../../chat/from-panel.ts";
import type { Conversation } from "../../chat/history/conversation.ts";
import { History } from "../../chat/history/history.ts";
import type { Mentions } from "../../chat/mentions/mention.ts";
import type { Editor } from "../../chat/mentions/sources.ts";
import { WorkspaceMentions } from "../../chat/mentions/workspace-mentions.ts";
import type { ToPanel } from "../../chat/panel-messages.ts";
import { SYSTEM_PROMPT } from "../../chat/prompt/wording.ts";
import { galerneHome } from "../../providers/engine-address.ts";
import { isKeyRefused } from "../../providers/server-access.ts";
import { announce } from "../models/notices.ts";
import { chatModel, chooseChatModel, setUpChat } from "./chat-model.ts";
import { HistoryPage } from "./history-page.ts";
import { panelStatus, type Activity } from "./panel-status.ts";
import type { ChatServices } from "./services.ts";
import { TurnActions } from "./turn-actions.ts";

const SHOWN = "shownConversation";
/** How often the meter and the speed follow an answer. */
const STATUS_MS = 500;

export interface PanelHost {
  editor: Editor;
  activity: Activity;
  /** The window's, across reloads. */
  memory: vscode.Memento;
  post(message: ToPanel): void;
  onLoad(): void;
}

/** Answers the panel's page. */
export class Panel implements vscode.Disposable {
  private readonly chat: Chat;
  private readonly historyPage: HistoryPage;
  private readonly actions: TurnActions;
  private readonly subscription: vscode.Disposable;
  private statusShownAt: number = 0;

  /** With the conversation that the window had, unless that is gone or can no longer be read. */
  static async open(services: ChatServices, host: PanelHost): Promise<Panel> {
    const history = new History(galerneHome(), services.workspace);
    const conversation = await history.open(host.memory.get(SHOWN, "")).catch(() => history.begin());
    return new Panel(services, host, history, conversation);
  }

  private constructor(
    private readonly services: ChatServices,
    private readonly host: PanelHost,
    history: History,
    conversation: Conversation,
  ) {
    this.chat = new Chat(conversation, {
      history,
      workspace: services.workspace,
      system: SYSTEM_PROMPT,
      guardrails,
      mentions: () => this.mentions(withSelectionKept(host.editor)),
      model: () => chatModel(services.models),
      post: (message) => this.follow(message),
    });
    this.actions = new TurnActions(this.chat, services);
    this.historyPage = new HistoryPage(history, this.chat, (message) => host.post(message));
    this.subscription = vscode.window.onDidChangeWindowState(({ focused }) => {
      // What is wrong with the file is told with the next question.
      if (focused) this.chat.refresh().catch(() => {});
    });
  }

  async receive(untrusted: unknown): Promise<unknown> {
    const message = parseFromPanel(untrusted);
    const { chat, actions, historyPage, host, services } = this;
    switch (message.type) {
      case "ready":
        chat.show();
        host.onLoad();
        return services.models.modelOf("chat");
      case "ask":
        return this.ask(message.question, message.from);
      case "stop":
        return chat.stop();
      case "new":
        return chat.open();
      case "open":
        return chat.open(message.id);
      case "suggest":
        return this.suggest(message.typed);
      case "showAttachment":
        return actions.showAttachment(message.turn, message.index);
      case "openFile":
        return actions.openFile(message.link);
      case "code":
        return actions.useCode(message);
      case "copy":
        return vscode.env.clipboard.writeText(message.text);
      case "chooseModel":
        return chooseChatModel(services.models);
      case "setUp":
        return setUpChat(services.models);
      case "search":
        return historyPage.search(message.query);
      case "rename":
        return historyPage.rename(message.id, message.title);
      case "delete":
        return historyPage.remove(message.id, services.models.engine);
      case "export":
        return historyPage.export(message.id);
    }
  }

  showStatus(): void {
    this.statusShownAt = Date.now();
    this.host.post({ type: "status", status: panelStatus(this.host.activity, this.chat) });
  }

  dispose(): void {
    void this.chat.stop();
    this.subscription.dispose();
    this.actions.dispose();
  }

  private follow(message: ToPanel): void {
    this.host.post(message);
    if (message.type === "conversation") void this.host.memory.update(SHOWN, message.id);
    if (message.type !== "part" || Date.now() - this.statusShownAt > STATUS_MS) this.showStatus();
  }

  private mentions(editor: Editor): Mentions {
    const { workspace, mirror } = this.services;
    return new WorkspaceMentions({ workspace, context: () => mirror.context, editor });
  }

  private async suggest(typed: string): Promise<void> {
    this.host.post({ type: "suggestions", typed, suggestions: await this.mentions(this.host.editor).suggest(typed) });
  }

  private async ask(question: string, from: number | undefined): Promise<void> {
    const { error } = await this.chat.ask(question, from).catch((error: unknown) => {
      // It has no turn, so it goes back to the box.
      this.host.post({ type: "show", page: "chat", insert: question });
      throw error;
    });
    const { log } = this.services.models;
    // The panel shows the cause, but has no way to set a key.
    if (error && isKeyRefused(error)) void announce(error, log);
    else if (error) log.error(error.message);
  }
}

/** Machine settings, so a workspace cannot switch them off. */
function guardrails(): Guardrails {
  const settings = vscode.workspace.getConfiguration("galerne.chat");
  return { isSafe: settings.get("safetyPrompt") === true, isModerated: settings.get("moderation") === true };
}

/** The user may go on working while the model loads, before the mentions are read. */
function withSelectionKept(editor: Editor): Editor {
  const selection = editor.selection();
  return Object.assign(Object.create(editor) as Editor, { selection: () => selection });
}

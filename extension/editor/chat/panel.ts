import * as vscode from "vscode";
import type { ChatModel } from "../../chat/chat-model.ts";
import { Chat } from "../../chat/chat.ts";
import type { Guardrails } from "../../chat/exchange.ts";
import { parseFromPanel } from "../../chat/from-panel.ts";
import type { Conversation } from "../../chat/history/conversation.ts";
import { History } from "../../chat/history/history.ts";
import type { Turn } from "../../chat/history/transcript.ts";
import { FileNames } from "../../chat/links.ts";
import type { Mentions } from "../../chat/mentions/mention.ts";
import type { Editor } from "../../chat/mentions/sources.ts";
import { WorkspaceMentions } from "../../chat/mentions/workspace-mentions.ts";
import type { ToPanel } from "../../chat/panel-messages.ts";
import { SYSTEM_PROMPT } from "../../chat/prompt/wording.ts";
import { galerneHome } from "../../providers/engine-address.ts";
import { isKeyRefused } from "../../providers/server-access.ts";
import type { Review } from "../../workspace/review.ts";
import type { ContextMirror } from "../context-mirror.ts";
import type { ActiveModels } from "../models/active-models.ts";
import { announce } from "../models/notices.ts";
import type { EditorWorkspace } from "../workspace/editor-workspace.ts";
import { chatModel, chooseChatModel, setUpChat } from "./chat-model.ts";
import { applyCode, insertCode } from "./code-blocks.ts";
import { HistoryPage } from "./history-page.ts";
import { panelStatus, type Activity } from "./panel-status.ts";
import { SentTexts } from "./sent-texts.ts";

const SHOWN = "shownConversation";
/** How often the meter and the speed follow an answer. */
const STATUS_MS = 500;

export interface PanelServices {
  models: ActiveModels;
  mirror: ContextMirror;
  workspace: EditorWorkspace;
  review: Review;
}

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
  private readonly mentions: Mentions;
  private readonly historyPage: HistoryPage;
  private readonly sentTexts = new SentTexts();
  private readonly subscription: vscode.Disposable;
  private statusShownAt: number = 0;

  /** With the conversation that the window had, unless that is gone or can no longer be read. */
  static async open(services: PanelServices, host: PanelHost): Promise<Panel> {
    const history = new History(galerneHome(), services.workspace);
    const conversation = await history.open(host.memory.get(SHOWN, "")).catch(() => history.begin());
    return new Panel(services, host, history, conversation);
  }

  private constructor(
    private readonly services: PanelServices,
    private readonly host: PanelHost,
    history: History,
    conversation: Conversation,
  ) {
    const { models, mirror, workspace } = services;
    const mentions = (this.mentions = new WorkspaceMentions({
      workspace,
      context: () => mirror.context,
      editor: host.editor,
    }));
    const [model, post] = [
      (): Promise<ChatModel> => chatModel(models),
      (message: ToPanel): void => this.follow(message),
    ];
    this.chat = new Chat(conversation, {
      history,
      workspace,
      mentions,
      model,
      guardrails,
      system: SYSTEM_PROMPT,
      post,
    });
    this.historyPage = new HistoryPage(history, this.chat, (message) => host.post(message));
    this.subscription = vscode.window.onDidChangeWindowState(({ focused }) => {
      // What is wrong with the file is told with the next question.
      if (focused) this.chat.refresh().catch(() => {});
    });
  }

  async receive(untrusted: unknown): Promise<unknown> {
    const message = parseFromPanel(untrusted);
    const { chat, historyPage, host, services } = this;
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
        return host.post({ ...message, type: "suggestions", suggestions: await this.mentions.suggest(message.typed) });
      case "showAttachment":
        return this.showAttachment(this.turnAt(message.turn), message.index);
      case "openFile":
        return this.openFile(message.link);
      case "code":
        if (message.action === "apply")
          return applyCode(message, this.turnAt(message.turn), chat.conversation, services);
        return message.action === "copy" ? vscode.env.clipboard.writeText(message.code) : insertCode(message.code);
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
        return historyPage.remove(message.id);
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
    this.sentTexts.dispose();
  }

  private follow(message: ToPanel): void {
    this.host.post(message);
    if (message.type === "conversation") void this.host.memory.update(SHOWN, message.id);
    if (message.type !== "part" || Date.now() - this.statusShownAt > STATUS_MS) this.showStatus();
  }

  private async ask(question: string, from: number | undefined): Promise<void> {
    const { error } = await this.chat.ask(question, from);
    const { log } = this.services.models;
    // The panel shows the cause, but has no way to set a key.
    if (error && isKeyRefused(error)) void announce(error, log);
    else if (error) log.error(error.message);
  }

  private async showAttachment({ id, prompt }: Turn, index: number): Promise<void> {
    const attachment = prompt?.attachments[index];
    if (!attachment) throw new Error("The question has no such attachment.");
    await this.sentTexts.show(`${id}-${index}`, attachment);
  }

  private async openFile(link: string): Promise<void> {
    const place = await new FileNames(this.services.workspace, this.chat.conversation.turns).placeOf(link);
    if (!place) throw new Error(`${link} is no longer a file of this workspace.`);
    const { first, last } = place.lines ?? {};
    const selection = first && last ? new vscode.Range(first - 1, 0, last > first ? last : first - 1, 0) : undefined;
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(place.path), { selection });
  }

  private turnAt(index: number): Turn {
    const turn = this.chat.conversation.turns[index];
    if (!turn) throw new Error("The conversation has no such turn.");
    return turn;
  }
}

/** Machine settings, so a workspace cannot switch them off. */
function guardrails(): Guardrails {
  const settings = vscode.workspace.getConfiguration("galerne.chat");
  return { isSafe: settings.get("safetyPrompt") === true, isModerated: settings.get("moderation") === true };
}

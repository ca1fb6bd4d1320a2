import * as vscode from "vscode";
import type { Chat } from "../../chat/chat.ts";
import type { Turn } from "../../chat/history/transcript.ts";
import { FileNames } from "../../chat/links.ts";
import type { FromPanel } from "../../chat/panel-messages.ts";
import { applyCode, insertCode } from "./code-blocks.ts";
import { SentTexts } from "./sent-texts.ts";
import type { ChatServices } from "./services.ts";

/** What the links and buttons in a turn do. */
export class TurnActions implements vscode.Disposable {
  private readonly sentTexts = new SentTexts();

  constructor(
    private readonly chat: Chat,
    private readonly services: ChatServices,
  ) {}

  async showAttachment(turn: number, index: number): Promise<void> {
    const { id, prompt } = this.turnAt(turn);
    const attachment = prompt?.attachments[index];
    if (!attachment) throw new Error("The question has no such attachment.");
    await this.sentTexts.show(`${id}-${index}`, attachment);
  }

  async openFile(link: string): Promise<void> {
    const place = await new FileNames(this.services.workspace, this.chat.conversation.turns).placeOf(link);
    if (!place) throw new Error(`${link} is no longer a file of this workspace.`);
    const { first, last } = place.lines ?? {};
    // One line gets the cursor, and several are selected.
    const selection = first && last ? new vscode.Range(first - 1, 0, last > first ? last : first - 1, 0) : undefined;
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(place.path), { selection });
  }

  async useCode({ action, turn, code, info }: Extract<FromPanel, { type: "code" }>): Promise<void> {
    if (action === "copy") await vscode.env.clipboard.writeText(code);
    else if (action === "insert") await insertCode(code);
    else await applyCode({ code, info }, this.turnAt(turn), this.chat.conversation, this.services);
  }

  dispose(): void {
    this.sentTexts.dispose();
  }

  private turnAt(index: number): Turn {
    const turn = this.chat.conversation.turns[index];
    if (!turn) throw new Error("The conversation has no such turn.");
    return turn;
  }
}

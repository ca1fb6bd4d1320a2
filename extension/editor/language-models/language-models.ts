import * as vscode from "vscode";
import type { Reply } from "../../../engine/service/protocol.ts";
import type { LocalEngine } from "../../providers/local-engine.ts";
import { MESSAGE_OVERHEAD } from "../../text/budget.ts";
import type { ModelState } from "../models/active-models.ts";
import { readSettings } from "../settings.ts";
import { answer } from "./answer.ts";
import { callOf, conversationOf, messagesOf } from "./messages.ts";
import { offeredModels, type OfferedModel } from "./offered-models.ts";
import { ReplyMemory } from "./reply-memory.ts";
import { optionsOf } from "./request-options.ts";
import type { RunningReplies } from "./running-replies.ts";

/** Offers the local models to VS Code's chat and to other extensions. A failure is theirs to show. */
export class LanguageModels implements vscode.LanguageModelChatProvider<OfferedModel> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeLanguageModelChatInformation = this.changed.event;
  private readonly memory = new ReplyMemory();
  private known?: ModelState["survey"];

  constructor(
    private readonly engine: LocalEngine,
    private readonly replies: RunningReplies,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** There is a new survey whenever the settings or the store may have changed. VS Code finds what differs. */
  follow({ survey }: ModelState): void {
    if (survey !== this.known) this.changed.fire();
    this.known = survey;
  }

  provideLanguageModelChatInformation(): Promise<OfferedModel[]> {
    return offeredModels(this.engine, readSettings(), ({ message }) => {
      this.log.info(`A model is not offered to VS Code. ${message}`);
    });
  }

  async provideLanguageModelChatResponse(
    model: OfferedModel,
    given: readonly vscode.LanguageModelChatRequestMessage[],
    options: vscode.ProvideLanguageModelChatResponseOptions,
    progress: vscode.Progress<vscode.LanguageModelResponsePart>,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const { messages, remember } = this.memory.recall(model.id, conversationOf(given));
    const question = { ...optionsOf(options, model.maxOutputTokens), messages };
    let text = "";
    const onText = (more: string): void => {
      text += more;
      progress.report(new vscode.LanguageModelTextPart(more));
    };
    const provider = this.engine.provider(model.choice);
    const { calls, written, reply } = await this.replies.run(token, (signal) =>
      answer(provider, question, onText, signal),
    );

    const parts = calls.map(
      (it) => new vscode.LanguageModelToolCallPart(it.id, it.name, JSON.parse(it.arguments) as object),
    );
    remember({ role: "assistant", text, calls: parts.map(callOf) }, written);
    for (const part of parts) progress.report(part);
    this.log.info(`A reply of ${model.name} through VS Code ${outcome(reply)}.`);
    // A caller that did not cancel must not take what it got for the whole reply.
    if (!reply) throw new vscode.CancellationError();
  }

  async provideTokenCount(
    model: OfferedModel,
    given: string | vscode.LanguageModelChatRequestMessage,
  ): Promise<number> {
    const provider = this.engine.provider(model.choice);
    if (typeof given === "string") return provider.countTokens(given);
    const texts = messagesOf(given).flatMap((message) => [
      message.text,
      ...(message.role === "assistant" ? (message.calls ?? []) : []).map((call) => JSON.stringify(call)),
    ]);
    const counts = await Promise.all(texts.map((text) => provider.countTokens(text)));
    return counts.reduce((sum, count) => sum + count + MESSAGE_OVERHEAD, 0);
  }
}

/** The API has no way to say that a reply was cut short, so the log does. */
function outcome(reply: Reply | undefined): string {
  if (!reply) return "was cancelled";
  const { finish, outputTokens, computedTokens, promptTokens } = reply;
  const end = finish === "end" ? "ended" : "was cut short";
  return `${end} after ${outputTokens} tokens, and computed ${computedTokens} of its prompt's ${promptTokens}`;
}

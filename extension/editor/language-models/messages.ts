// VS Code's messages as a conversation that every prompt format accepts.
import { hash } from "node:crypto";
import * as vscode from "vscode";
import type { AssistantMessage, Message, ToolCall } from "../../../engine/service/protocol.ts";
import { kindOf, textOf } from "./part-text.ts";

/** A proposed API's role. VS Code's own chat sends it to every provider. */
const SYSTEM = 3 as vscode.LanguageModelChatMessageRole;

export function conversationOf(given: readonly vscode.LanguageModelChatRequestMessage[]): Message[] {
  const all = given.flatMap(messagesOf);
  const opening = all.findIndex(({ role }) => role !== "system");
  const system = all.splice(0, opening < 0 ? all.length : opening);

  // A round is a reply, and all that follows it until the next.
  const rounds: { replies: AssistantMessage[]; rest: Message[] }[] = [{ replies: [], rest: [] }];
  for (const message of all) {
    if (message.role !== "assistant") rounds.at(-1)!.rest.push(message);
    else if (rounds.at(-1)!.rest.length === 0) rounds.at(-1)!.replies.push(message);
    else rounds.push({ replies: [message], rest: [] });
  }
  return [
    ...(system.length > 0 ? [{ role: "system", text: paragraphs(system) } as const] : []),
    ...rounds.flatMap(({ replies, rest }) => round(replies, rest)),
  ];
}

/** One of VS Code's messages can hold both results and a user's words. An empty one gives nothing. */
export function messagesOf({ role, content }: vscode.LanguageModelChatRequestMessage): Message[] {
  const isReply = role === vscode.LanguageModelChatMessageRole.Assistant;
  const [calls, results]: [ToolCall[], Message[]] = [[], []];
  let text = "";
  for (const part of content) {
    if (isReply && part instanceof vscode.LanguageModelToolCallPart) calls.push(callOf(part));
    else if (!isReply && part instanceof vscode.LanguageModelToolResultPart) results.push(resultOf(part));
    // What else a reply holds is another model's reasoning or pictures, which need not end the conversation.
    else text += textOf(part) ?? (isReply ? "" : refuse(part));
  }
  if (isReply) return text === "" && calls.length === 0 ? [] : [{ role: "assistant", text, calls }];
  return text === "" ? results : [...results, { role: role === SYSTEM ? "system" : "user", text }];
}

export function callOf({ callId, name, input }: vscode.LanguageModelToolCallPart): ToolCall {
  return { id: acceptedId(callId), name, arguments: JSON.stringify(input ?? {}) };
}

/** The model is told of what it cannot read, since the user did not choose what a tool gives. */
function resultOf({ callId, content }: vscode.LanguageModelToolResultPart): Message {
  const texts = content.map((part) => textOf(part) ?? `(Left out: ${kindOf(part)}. You can read only text.)`);
  return { role: "tool", callId: acceptedId(callId), text: texts.filter(Boolean).join("\n") };
}

function refuse(part: unknown): never {
  throw new Error(`Galerne's models read only text, and a message has ${kindOf(part)}. Send it without that.`);
}

/** Mistral's models know only nine letters and digits. Another provider's id gives the same ones in every turn. */
function acceptedId(id: string): string {
  return /^[A-Za-z0-9]{9}$/.test(id) ? id : hash("sha256", id).slice(0, 9);
}

/** One reply, then a result for each of its calls, and then what was said. No format has a system turn here. */
function round(replies: AssistantMessage[], rest: Message[]): Message[] {
  const calls = replies.flatMap((reply) => reply.calls ?? []);
  const results = new Map(rest.flatMap((it) => (it.role === "tool" ? [[it.callId, it.text]] : [])));
  if (results.keys().some((id) => !calls.some((call) => call.id === id))) {
    throw new Error("A tool's result answers no call of the reply before it. Send the call too, or remove the result.");
  }
  const messages: Message[] = replies.length > 0 ? [{ role: "assistant", text: paragraphs(replies), calls }] : [];
  // A user who stops a chat in mid-call leaves that call unanswered.
  for (const { id } of calls) messages.push({ role: "tool", callId: id, text: results.get(id) ?? "It was not run." });
  const said = rest.filter(({ role }) => role !== "tool");
  return said.length > 0 ? [...messages, { role: "user", text: paragraphs(said) }] : messages;
}

function paragraphs(messages: Message[]): string {
  return messages.flatMap(({ text }) => text || []).join("\n\n");
}

import type { Message, ReplyPart } from "../../engine/service/protocol.ts";
import { messageOf } from "../providers/reply.ts";
import { readText } from "./input.ts";
import type { Session } from "./session.ts";

interface ChatOptions {
  system?: string;
  maxTokens: number;
  temperature: number;
  seed: number;
}

export async function chatCommand(session: Session, message: string, options: ChatOptions): Promise<void> {
  const { system, maxTokens, temperature, seed } = options;
  const question = message === "-" ? await readText() : message;
  if (question.trim() === "") throw new Error("The message is empty. Give the model something to answer.");
  const messages: Message[] = system === undefined ? [] : [{ role: "system", text: system }];
  messages.push({ role: "user", text: question });

  const provider = await session.provider("chat");
  const parts: ReplyPart[] = [];
  const reply = await provider.chat({ messages, maxTokens, sampling: { temperature, seed } }, (part) => {
    if (!session.options.json) show(session, part, parts.at(-1));
    parts.push(part);
  });

  const { text, reasoning = "" } = messageOf(parts);
  session.print({ text, reasoning, ...reply }, "");
  if (reply.finish === "limit" && !session.options.json) {
    console.error("The answer was cut short. Raise --max-tokens, or --context if that is what ran out.");
  }
}

/** Reasoning goes to standard error, so that a pipe gets the answer alone. */
export function show(session: Session, part: ReplyPart, previous: ReplyPart | undefined): void {
  if (part.kind === "call") return;
  // A model's words must not be able to give the terminal commands.
  const text = part.text.replace(/[^\P{Cc}\t\n]/gu, "");
  if (previous?.kind === "reasoning" && part.kind === "text") process.stderr.write("\n\n");
  session.stream(part.kind === "text" ? text : "");
  if (part.kind === "reasoning") process.stderr.write(text);
}

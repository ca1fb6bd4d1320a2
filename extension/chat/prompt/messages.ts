import type { Message } from "../../../engine/service/protocol.ts";
import { messageOf } from "../../providers/reply.ts";
import { replyOf, type Turn } from "../history/transcript.ts";
import type { Attachment } from "../mentions/mention.ts";
import { ATTACHMENT_LEFT_OUT } from "./wording.ts";

const NONE: ReadonlySet<Attachment> = new Set();

/** Only such turns are in later prompts: a model that sees empty answers learns to give them. */
export function isAnswered(turn: Turn): boolean {
  return (turn.answer?.text ?? replyOf(turn).text).trim() !== "";
}

/** The attachments come first, so that an edited question finds them in the cache. */
export function questionText(question: string, attachments: readonly Attachment[], leftOut = NONE): string {
  const texts = attachments.map((attachment) => (leftOut.has(attachment) ? ATTACHMENT_LEFT_OUT : attachment.text));
  return [...texts.filter(Boolean), question].join("\n\n");
}

/** The reply keeps its tokens whichever model wrote them, since the engine uses only those that spell it. */
export function messagesOf(turn: Turn, leftOut = NONE): Message[] {
  const { text, reasoning, tokens } = replyOf(turn);
  return [
    { role: "user", text: questionText(turn.question, turn.prompt?.attachments ?? [], leftOut) },
    messageOf([
      { kind: "reasoning", text: reasoning },
      { kind: "text", text, tokens },
    ]),
  ];
}

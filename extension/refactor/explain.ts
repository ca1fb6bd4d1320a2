import type { Reply, ReplyPart } from "../../engine/service/protocol.ts";
import { ACTIONS } from "./actions.ts";
import { promptFor, SETTINGS } from "./prompt.ts";
import type { Subject, Work } from "./work.ts";

const MOST_TOKENS = 4096;

/** Streams what the model says of the region. `question` adds to what it is asked. */
export async function explain(
  { provider, signal }: Work,
  subject: Subject,
  question: string,
  onPart: (part: ReplyPart) => void,
): Promise<Reply> {
  const { messages, room } = await promptFor(provider, subject, `${ACTIONS.explain.instruction}\n${question}`.trim());
  return provider.chat({ messages, maxTokens: Math.min(room, MOST_TOKENS), ...SETTINGS }, onPart, signal);
}

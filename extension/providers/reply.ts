import type { AssistantMessage, ReplyPart } from "../../engine/service/protocol.ts";

/** The message that the parts of a reply amount to, whole or cancelled. It belongs in the next request as it is. */
export function messageOf(parts: readonly ReplyPart[]): AssistantMessage {
  const all = (kind: "text" | "reasoning"): string => parts.map((it) => (it.kind === kind ? it.text : "")).join("");
  const reasoning = all("reasoning");
  const calls = parts.flatMap((part) => (part.kind === "call" ? part.call : []));
  const tokens = parts.flatMap((part) => part.tokens ?? []);
  return {
    role: "assistant",
    text: all("text"),
    ...(reasoning !== "" && { reasoning }),
    ...(calls.length > 0 && { calls }),
    ...(tokens.length > 0 && { tokens }),
  };
}

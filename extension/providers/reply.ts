import type { AssistantMessage, ChatRequest, Reply, ReplyPart } from "../../engine/service/protocol.ts";
import type { ChatProvider } from "./provider.ts";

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

/** Stops the model once `read` says that it has had enough, and then gives undefined. No part comes after that. */
export async function chatUntil(
  provider: ChatProvider,
  request: ChatRequest,
  read: (part: ReplyPart) => boolean,
  signal?: AbortSignal,
): Promise<Reply | undefined> {
  const enough = new AbortController();
  const either = AbortSignal.any(signal ? [enough.signal, signal] : [enough.signal]);
  const onPart = (part: ReplyPart): void => {
    if (!either.aborted && read(part)) enough.abort();
  };
  const reply = await provider.chat(request, onPart, either).catch((error: unknown) => {
    if (!enough.signal.aborted) throw error;
    return undefined;
  });
  signal?.throwIfAborted();
  return enough.signal.aborted ? undefined : reply;
}

// A conversation as every provider takes it, before any prompt format or server protocol.

export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  /** Galerne makes nine letters and digits, the only form that every Mistral version accepts. */
  id: string;
  name: string;
  /** As the model wrote them, which is not always valid JSON. */
  arguments: string;
}

export type Message =
  | { role: "system" | "user"; text: string }
  | { role: "assistant"; text: string; reasoning?: string; calls?: ToolCall[] }
  | { role: "tool"; callId: string; text: string };

export interface Conversation {
  messages: Message[];
  tools?: Tool[];
}

/** A reply arrives in these. A call comes once, when it is whole. */
export type ReplyPart = { kind: "text" | "reasoning"; text: string } | { kind: "call"; call: ToolCall };

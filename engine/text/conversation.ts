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

export interface AssistantMessage {
  role: "assistant";
  text: string;
  reasoning?: string;
  calls?: ToolCall[];
  /** Those of its parts, joined. With them the engine finds the whole reply in its cache. */
  tokens?: number[];
}

export type Message =
  { role: "system" | "user"; text: string } | AssistantMessage | { role: "tool"; callId: string; text: string };

export interface Conversation {
  messages: Message[];
  tools?: Tool[];
}

/** A reply arrives in these. A call comes once, when it is whole. */
export type ReplyPart = ({ kind: "text" | "reasoning"; text: string } | { kind: "call"; call: ToolCall }) & {
  /** What the model wrote since the part before. Only the engine tells this. */
  tokens?: number[];
};

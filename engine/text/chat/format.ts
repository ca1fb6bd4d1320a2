import type { AssistantMessage, Message, Tool, ToolCall } from "../conversation.ts";
import type { Tokenizer } from "../tokenizer.ts";

/** A prompt before it is encoded. Numbers are tokens. A string is encoded on its own, and can only give text tokens. */
export type Piece = number | number[] | string;

/** A reply in the tokens that the model chose, and the calls that those leave to be written. */
export interface Verbatim {
  tokens: number[];
  calls: ToolCall[];
}

export type AssistantTurn = AssistantMessage & { verbatim?: Verbatim };
export type Turn = Exclude<Message, AssistantMessage> | AssistantTurn;

/** How a model marks the parts of a reply. */
export interface ReplySyntax {
  /** Without it, the model has no tools. */
  call?: {
    open: number;
    /** A call that has this stands on lines of its own. Any other lasts until the next, or the end of the reply. */
    close?: number;
    /** These two part the fields of a call. Without them it is JSON. */
    id?: number;
    arguments?: number;
    /** Whether results name the call that they answer. */
    hasIds: boolean;
  };
  think?: { open: number; close: number };
  /** Whether a reply starts with SentencePiece's space, which is no part of its text. */
  leadingSpace: boolean;
}

export interface ChatFormat {
  name: string;
  syntax: ReplySyntax;
  /** The prompt that asks for the next reply. `turns` have passed `checkConversation`. */
  layOut(turns: Turn[], tools: Tool[]): Piece[];
}

/** For the format's own words alone: makes tokens of those `spellings` in `text` that the vocabulary has. */
export function withMarkers(tokenizer: Tokenizer, spellings: string[], text: string): Piece[] {
  const parts = text.split(new RegExp(`(${spellings.map((each) => each.replace(/\W/g, "\\$&")).join("|")})`));
  return parts.map((part, i) => (i % 2 === 1 ? (tokenizer.marker(part) ?? part) : part));
}

/** Joins neighbouring strings, so that they are encoded as one. */
export function joinTexts(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
    else joined.push(piece);
  }
  return joined;
}

/** The runs of neighbours that have one role. */
export function runsOf<T extends Message>(messages: T[]): T[][] {
  const runs: T[][] = [];
  for (const message of messages) {
    if (runs.at(-1)?.[0]!.role === message.role) runs.at(-1)!.push(message);
    else runs.push([message]);
  }
  return runs;
}

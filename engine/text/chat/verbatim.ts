import type { AssistantMessage } from "../conversation.ts";
import type { Tokenizer } from "../tokenizer.ts";
import type { WrittenCall } from "./call-text.ts";
import type { ReplySyntax, Verbatim } from "./format.ts";
import { ReplyParser, type WrittenPart } from "./reply-parser.ts";

/**
 * A model does not always choose the tokens that its text encodes to, and the cache holds those that it chose. So a
 * message's own tokens stand for it, provided that they still say what it says: it may be edited, or another model's.
 */
export function verbatim(tokenizer: Tokenizer, syntax: ReplySyntax, message: AssistantMessage): Verbatim | undefined {
  // The reply may have been read with no tools on offer.
  return checked(tokenizer, syntax, message) ?? checked(tokenizer, { ...syntax, call: undefined }, message);
}

function checked(tokenizer: Tokenizer, syntax: ReplySyntax, message: AssistantMessage): Verbatim | undefined {
  const { tokens = [], calls = [] } = message;
  const parser = new ReplyParser(tokenizer, syntax);
  const isKnown = (token: number): boolean =>
    tokenizer.isText(token) ||
    parser.markers.has(token) ||
    (token in tokenizer.vocabulary.pieces && tokenizer.bytes(token) !== undefined);
  if (tokens.length === 0 || !tokens.every(isKnown)) return undefined;

  let parts = parser.push(tokens);
  // After a cancel, the message lacks what the parser was holding back.
  if (parser.isInCall || !says(parts, message)) parts = [...parts, ...parser.end("end")];
  if (!says(parts, message)) return undefined;

  const { call } = syntax;
  const hasOwnIds = callsIn(parts).every(({ id }, i) => id === calls[i]!.id);
  if (hasOwnIds || !call?.hasIds) return { tokens: [...tokens, ...parser.closer], calls: [] };
  // The results would name ids that the model never wrote.
  return { tokens: tokens.slice(0, tokens.indexOf(call.open)), calls };
}

function says(parts: WrittenPart[], { text, reasoning = "", calls = [] }: AssistantMessage): boolean {
  const all = (kind: "text" | "reasoning"): string => parts.map((it) => (it.kind === kind ? it.text : "")).join("");
  const written = callsIn(parts);
  return (
    all("text") === text &&
    all("reasoning") === reasoning &&
    written.length === calls.length &&
    written.every((call, i) => call.name === calls[i]!.name && call.arguments === calls[i]!.arguments)
  );
}

function callsIn(parts: WrittenPart[]): WrittenCall[] {
  return parts.flatMap((part) => (part.kind === "call" ? part.call : []));
}

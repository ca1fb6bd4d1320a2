import { MESSAGE_OVERHEAD } from "../../text/budget.ts";
import type { ChatModel } from "../chat-model.ts";
import type { Turn } from "../history/transcript.ts";
import type { Attachment } from "../mentions/mention.ts";
import { messagesOf } from "./messages.ts";

/** In characters, and as much as the engine takes in a prompt. */
export const LONGEST_QUESTION = 4e6;
const MOST_RESERVE = 4096;
/** What attachments are sized for where a server does not tell its context. */
const ASSUMED_CONTEXT = 32_768;

/** Each turn is counted once for each model in a row, so a new one costs the same however many it follows. */
const counted = new WeakMap<Turn, { model: string; tokens: number }>();

/** How a context is shared out, in tokens. */
export interface Room {
  /** Kept free for the answer. */
  reserve: number;
  /** For the prompt. */
  prompt: number;
  /** For one question with its mentions, so that there is room to talk about them. */
  question: number;
}

export function roomIn(context: number): Room {
  const reserve = Math.min(MOST_RESERVE, Math.floor(context / 4));
  const assumed = Number.isFinite(context) ? context : ASSUMED_CONTEXT;
  return { reserve, prompt: context - reserve, question: Math.floor((assumed - reserve) / 2) };
}

export async function tokensIn(turn: Turn, { name, provider }: ChatModel): Promise<number> {
  const known = counted.get(turn);
  if (known?.model === name) return known.tokens;
  const texts = messagesOf(turn).map((it) => (it.role === "assistant" ? (it.reasoning ?? "") + it.text : it.text));
  const tokens = (await provider.countTokens(texts.join("\n"))) + texts.length * MESSAGE_OVERHEAD;
  // One with no answer may still be growing, in another window.
  if (turn.answer) counted.set(turn, { model: name, tokens });
  return tokens;
}

/**
 * How many of the oldest turns must go for the rest to fit in `room`. A drop has all that is left computed again, so
 * it frees half of the room, and the next is far off.
 */
export function turnsToDrop(sizes: readonly number[], room: number): number {
  let [total, dropped] = [sum(sizes), 0];
  if (total <= room) return 0;
  while (dropped < sizes.length && total > room / 2) total -= sizes[dropped++]!;
  return dropped;
}

export function tokensOf(attachments: readonly Attachment[]): number {
  return sum(attachments.map(({ tokens }) => tokens));
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

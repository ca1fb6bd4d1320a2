// The stored format, which docs/chat.md describes. Applying a record twice changes nothing.
import { z } from "zod";

const FORMAT_VERSION = 1;

const count = z.int().nonnegative();
const strings = z.array(z.string());

const ATTACHMENT = z.object({
  kind: z.enum(["file", "folder", "symbol", "selection", "problems", "diff", "repo", "instructions", "note"]),
  label: z.string(),
  text: z.string(),
  tokens: count,
  paths: strings,
  notice: z.string().optional(),
});

const QUESTION = z.object({
  type: z.literal("question"),
  turn: z.string(),
  time: count,
  text: z.string(),
  /** By name, so that a turn which another window has added meanwhile stays. */
  replaces: strings,
});

const ANSWER = z.object({
  type: z.literal("answer"),
  turn: z.string(),
  time: count,
  state: z.enum(["done", "stopped", "cut", "failed", "withheld"]),
  text: z.string(),
  reasoning: z.string(),
  model: z.string(),
  notice: z.string().optional(),
  links: strings.optional(),
  usage: z
    .object({ promptTokens: count, computedTokens: count, outputTokens: count, tokensPerSecond: z.number() })
    .partial()
    .optional(),
});

const TITLE = z.object({ type: z.literal("title"), title: z.string() });

/** All that a turn's prompt holds besides the questions and answers. */
const PROMPT = z.object({
  type: z.literal("prompt"),
  turn: z.string(),
  model: z.string(),
  leavesTo: z.string().optional(),
  /** With no text, the model's own system prompt is used. */
  system: z.object({ text: z.string().optional(), isSafe: z.boolean() }),
  /** How many of the oldest turns that had an answer no longer fit. */
  dropped: count,
  attachments: z.array(ATTACHMENT),
  /** What those tell the model: a change to the safety prompt, the digest of new instructions, and notes by id. */
  told: z.object({ isSafe: z.boolean(), instructions: z.string(), notes: strings }).partial(),
  /** An estimate of the whole prompt. */
  tokens: count,
  /** The model's, if it is known. */
  context: count.optional(),
});

/** What the model has written since the piece before. */
const PIECE = z.object({
  type: z.literal("piece"),
  turn: z.string(),
  index: count,
  text: z.string(),
  reasoning: z.string(),
  tokens: z.array(count),
});

/** What became of a turn's answer, for the model to hear with the next question. */
const NOTE = z.object({
  type: z.literal("note"),
  turn: z.string(),
  id: z.string(),
  label: z.string(),
  text: z.string(),
  paths: strings,
});

const RECORD = z.discriminatedUnion("type", [QUESTION, ANSWER, TITLE, PROMPT, PIECE, NOTE]);
const VERSIONED = z.object({ v: z.number() });

export type ChatRecord = z.infer<typeof RECORD>;
export type Answer = z.infer<typeof ANSWER>;
export type Prompt = z.infer<typeof PROMPT>;
export type Piece = z.infer<typeof PIECE>;
export type Note = z.infer<typeof NOTE>;

export class NewerFormatError extends Error {
  constructor() {
    super("A newer version of Galerne saved this conversation, so it is left as it is. Update Galerne to use it.");
  }
}

export function lineOf(record: ChatRecord): string {
  return JSON.stringify({ v: FORMAT_VERSION, ...record });
}

/** Undefined for a line that is damaged, or that a kill cut short. */
export function recordOf(line: string): ChatRecord | undefined {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    return undefined;
  }
  const version = VERSIONED.safeParse(value).data?.v;
  if (version !== undefined && version > FORMAT_VERSION) throw new NewerFormatError();
  return version === FORMAT_VERSION ? RECORD.safeParse(value).data : undefined;
}

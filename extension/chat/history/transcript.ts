import { shortened } from "../../text/shorten.ts";
import type { Answer, ChatRecord, Note, Piece, Prompt } from "./records.ts";

const TITLE_LENGTH = 80;

export interface Turn {
  id: string;
  question: string;
  /** Missing until the question is ready to be sent. */
  prompt?: Prompt;
  pieces: Map<number, Piece>;
  /** Missing while it is being written, and if its process was killed. */
  answer?: Answer;
  notes: Map<string, Note>;
}

/** A conversation, as its records add up. */
export class Transcript {
  turns: Turn[] = [];
  /** When the last question was asked or answered, in milliseconds since 1970. */
  updated: number = 0;
  private chosenTitle?: string;
  /** With the turns that were replaced, and those whose question has yet to be read. */
  private readonly known = new Map<string, Turn>();
  private readonly asked = new Set<string>();

  get title(): string {
    return this.chosenTitle ?? titleFrom(this.turns[0]?.question ?? "New chat");
  }

  apply(record: ChatRecord): void {
    if (record.type === "title") return void (this.chosenTitle = record.title);
    const turn: Turn = this.known.get(record.turn) ?? {
      id: record.turn,
      question: "",
      pieces: new Map(),
      notes: new Map(),
    };
    this.known.set(turn.id, turn);
    if ("time" in record) this.updated = Math.max(this.updated, record.time);

    switch (record.type) {
      case "question":
        return this.ask(turn, record.text, record.replaces);
      case "prompt":
        return void (turn.prompt = record);
      case "piece":
        return void turn.pieces.set(record.index, record);
      case "answer":
        return void (turn.answer = record);
      case "note":
        return void turn.notes.set(record.id, record);
    }
  }

  private ask(turn: Turn, question: string, replaces: string[]): void {
    if (this.asked.has(turn.id)) return;
    this.asked.add(turn.id);
    turn.question = question;
    const replaced = new Set(replaces);
    if (replaced.size > 0) this.turns = this.turns.filter(({ id }) => !replaced.has(id));
    this.turns.push(turn);
  }
}

/** What the model wrote in `turn`, as far as that was saved. */
export function replyOf({ answer, pieces }: Turn): Pick<Piece, "text" | "reasoning" | "tokens"> {
  const all = [...pieces.values()];
  return {
    text: answer?.text ?? all.map(({ text }) => text).join(""),
    reasoning: answer?.reasoning ?? all.map(({ reasoning }) => reasoning).join(""),
    tokens: all.flatMap(({ tokens }) => tokens),
  };
}

/** One short line. */
export function titleFrom(text: string): string {
  const line = text
    .trimStart()
    .slice(0, 10 * TITLE_LENGTH)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return shortened(line, TITLE_LENGTH);
}

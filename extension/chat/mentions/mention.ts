export type MentionKind = "file" | "folder" | "symbol" | "selection" | "problems" | "diff" | "repo";

/** Something that goes to the model with a question. */
export interface Attachment {
  kind: MentionKind | "instructions" | "note";
  /** For the user, as in "src/app.ts:10-24". */
  label: string;
  /** Exactly as it stands in the prompt, with its heading. Empty if nothing could be sent. */
  text: string;
  tokens: number;
  /** The files that `text` quotes, as absolute paths. If one becomes secret or ignored, no server gets `text` again. */
  paths: string[];
  /** What was left out, and why. */
  notice?: string;
}

/** A way to finish a mention that is being typed. */
export interface Suggestion {
  kind: MentionKind;
  label: string;
  detail?: string;
  /** Takes the place of what was typed, from the @ on. */
  insert: string;
}

export interface TokenBudget {
  tokens: number;
  countTokens(text: string): Promise<number>;
}

export interface Mentions {
  /** `typed` is what follows the @. */
  suggest(typed: string): Promise<Suggestion[]>;
  /** What the mentions in `question` stand for, clipped to fit the budget together. It may wait for the index. */
  attach(question: string, budget: TokenBudget): Promise<Attachment[]>;
}

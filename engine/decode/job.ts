import type { Sampling } from "../device.ts";
import type { Priority } from "./scheduler.ts";

export interface Job {
  prompt: readonly number[];
  /** With 0, the job only fills the cache. */
  maxTokens: number;
  priority: Priority;
  /** Whether nobody waits for it yet. It then takes short steps, and spares the prompt in use. */
  ahead?: boolean;
  /** The name by which its saved cache can be forgotten. */
  conversation?: string;
  /** Whether its cache stays off the disk, as a completion's does. */
  isOneOff?: boolean;
  /** Where the next prompt is known to differ from this one. By default, that is near its end. */
  divergesAt?: number;
  /** Whether the prompt may end in the middle of a token. */
  heal: boolean;
  /** Whether to stop after the first token that holds a line break. */
  oneLine?: boolean;
  /** The control tokens that are part of the output, with no text. Any other ends it. */
  markers?: ReadonlySet<number>;
  /** The output must begin with one of these, followed by no letter, digit or underscore. */
  names?: readonly string[];
  /** Without this, every token takes a step. */
  drafting?: {
    /** Texts that the output may repeat parts of, besides the prompt. The likeliest comes first. */
    drafts: readonly string[];
    /** The text that the output continues, which is not always what the prompt ends with. */
    before: string;
  };
  sampling?: Sampling;
  signal: AbortSignal;
  /** `usage` is the work so far. */
  onOutput(output: Output, usage: Usage): void;
  /** Tells how much of a slow prompt is computed. Once it has told anything, it tells 1 when that is all. */
  onProgress?: (fraction: number) => void;
}

/** One generated token. */
export interface Output {
  id: number;
  /** Empty while the token repeats healed text or holds only part of a character. */
  text: string;
  /** Among the tokens that were allowed. */
  probability: number;
  /** The likeliest other token, if it adds whole characters. One that ends the text has the text of a line break. */
  runnerUp?: { text: string; probability: number };
}

export type Finish = "end" | "line" | "limit";

export type Result = Usage & { finish: Finish };

export interface Usage {
  promptTokens: number;
  /** The prompt tokens that were not in the cache. */
  computedTokens: number;
  steps: number;
}

import type { Bytes } from "../text/vocabulary.ts";
import type { TokenTable } from "./token-table.ts";

/** A prompt whose last bytes were taken off, and which the output must therefore start with. */
export interface HealedPrompt {
  tokens: readonly number[];
  owed: Bytes;
}

/** A half-typed word or run of signs seldom breaks into more tokens than this. */
const MAX_TOKENS_REMOVED = 8;

/**
 * Token healing. A prompt that ends in `ret` ends in a token that the model has never seen followed by `urn`. So the
 * unfinished end is taken off the prompt, and the model writes it again in the tokens that it prefers.
 *
 * This takes off the longest end of `prompt` that some longer token starts with. One token always stays.
 */
export function heal(table: TokenTable, prompt: readonly number[]): HealedPrompt {
  let healed = { length: prompt.length, owed: "" };
  let tail = "";
  for (let length = prompt.length - 1; length >= Math.max(1, prompt.length - MAX_TOKENS_REMOVED); length--) {
    const bytes = table.tokenizer.isText(prompt[length]!) && table.bytes(prompt[length]!);
    if (!bytes) break;
    tail = bytes + tail;
    const rows = table.startingWith(tail);
    if (table.ending(rows, tail.length).end < rows.end) healed = { length, owed: tail };
  }
  return { tokens: prompt.slice(0, healed.length), owed: healed.owed };
}

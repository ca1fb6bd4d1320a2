import type { Bytes } from "../text/vocabulary.ts";
import type { TokenTable } from "./token-table.ts";

/** A prompt whose last bytes were taken off, and which the output must therefore start with. */
export interface HealedPrompt {
  tokens: readonly number[];
  owed: Bytes;
}

/** Only runs of one character make longer tokens, and those need not be healed to their start. */
const MAX_BYTES_JOINED = 32;

/**
 * Token healing. A prompt that ends in `ret` ends in a token that the model has never seen followed by `urn`. So the
 * unfinished end is taken off the prompt, and the model writes it again in the tokens that it prefers.
 *
 * This finds the longest end of `prompt` that some longer token starts with, and takes off every token that it touches.
 * That end may begin inside a token: `Store` and a `d` give `St` and `ored`. One token always stays.
 */
export function heal(table: TokenTable, prompt: readonly number[]): HealedPrompt {
  const canGrow = (end: Bytes): boolean => {
    const rows = table.startingWith(end);
    return table.ending(rows, end.length).end < rows.end;
  };
  let healed = { length: prompt.length, owed: "" };
  let tail = "";
  for (let length = prompt.length - 1; length >= 1 && tail.length < MAX_BYTES_JOINED; length--) {
    const bytes = table.tokenizer.isText(prompt[length]!) && table.bytes(prompt[length]!);
    if (!bytes) break;
    tail = bytes + tail;
    if ([...bytes].some((_, start) => canGrow(tail.slice(start)))) healed = { length, owed: tail };
  }
  return { tokens: prompt.slice(0, healed.length), owed: healed.owed };
}

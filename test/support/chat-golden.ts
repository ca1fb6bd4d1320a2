import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { ChatPrompts } from "../../engine/text/chat/chat-prompts.ts";
import type { Conversation } from "../../engine/text/conversation.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import golden from "../golden/chat.json";

export function digest(ids: readonly number[]): string {
  return createHash("sha256").update(ids.join()).digest("hex").slice(0, 8);
}

export function withTemplate({ vocabulary }: Pick<Tokenizer, "vocabulary">, chatTemplate?: string): Tokenizer {
  return new Tokenizer({ ...vocabulary, chatTemplate });
}

/** A prompt as text, with its control tokens in «» so that their look-alikes stand out. */
export function shown(tokenizer: Tokenizer, ids: readonly number[]): string {
  const parts = ids.map((id) =>
    tokenizer.isText(id)
      ? Buffer.from(tokenizer.bytes(id), "latin1")
      : Buffer.from(`«${tokenizer.vocabulary.pieces[id]}»`),
  );
  return Buffer.concat(parts).toString();
}

/** Declares a test for each group of conversations that the reference encoded under `name`. */
export function testConversations(name: string, tokenizer: Tokenizer): void {
  const groups = Object.keys(golden.digests[name]).filter((group) => group in golden.conversations);
  test.each(groups)("conversations (%s) give the reference's ids", (group) => {
    const prompts = new ChatPrompts(tokenizer);
    for (const [i, [json]] of golden.conversations[group].entries()) {
      const ids = prompts.encode(JSON.parse(json) as Conversation);
      expect(digest(ids), `${json}\n${shown(tokenizer, ids)}`).toBe(golden.digests[name][group][i]);
    }
  });
}

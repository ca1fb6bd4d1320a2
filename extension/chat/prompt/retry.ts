import type { ChatModel } from "../chat-model.ts";
import type { Turn } from "../history/transcript.ts";
import type { Mentions } from "../mentions/mention.ts";
import type { Composition } from "./compose.ts";
import { nowExcluded } from "./excluded.ts";
import { tokensOf } from "./fit.ts";

/**
 * A retry asks for another answer to the same prompt, so it keeps what the mentions stood for: the selection may have
 * moved on. They are read again for another model, if they no longer fit, and if one of them could not be sent.
 */
export function mentionsFor(
  retried: Turn | undefined,
  model: ChatModel,
  { mentions, workspace }: Pick<Composition, "mentions" | "workspace">,
): Pick<Mentions, "attach"> {
  if (retried?.prompt?.model !== model.name) return mentions;
  const kept = retried.prompt.attachments.filter(({ kind }) => kind !== "instructions" && kind !== "note");
  if (kept.some(({ text }) => text === "")) return mentions;
  return {
    attach: async (question, budget) =>
      tokensOf(kept) <= budget.tokens && (await nowExcluded(kept, workspace.roots)).size === 0
        ? kept
        : mentions.attach(question, budget),
  };
}

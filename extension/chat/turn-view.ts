import { replyOf, type Turn } from "./history/transcript.ts";
import type { AnswerView, TurnView } from "./panel-messages.ts";

const UNFINISHED = "This answer was interrupted, or another window is still writing it.";

/** A turn as the user sees it, unless this process is still answering it. */
export function viewOf(turn: Turn): TurnView {
  const { text, reasoning } = replyOf(turn);
  const { state, model, notice, links, usage }: Omit<AnswerView, "text" | "reasoning"> = turn.answer ?? {
    state: "stopped",
    model: turn.prompt?.model ?? "",
    notice: UNFINISHED,
  };
  return {
    question: turn.question,
    attachments: (turn.prompt?.attachments ?? []).map(({ kind, label, tokens, notice }) => ({
      kind,
      label,
      tokens,
      notice,
    })),
    answer: { state, text, reasoning, model, notice, links, usage },
  };
}

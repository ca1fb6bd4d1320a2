import type { AnswerView } from "../../extension/chat/panel-messages.ts";

const ENDINGS = {
  stopped: { icon: "stop-circle", words: "Stopped." },
  cut: { icon: "warning", words: "The answer reached its limit of tokens." },
  failed: { icon: "error", words: "The model could not answer." },
  withheld: { icon: "shield", words: "Withheld by moderation." },
} as const;

interface Ending {
  icon: (typeof ENDINGS)[keyof typeof ENDINGS]["icon"] | "info";
  words: string;
}

/** What there is to say under an answer. */
export function endingOf({ state, notice, text }: AnswerView): Ending | undefined {
  switch (state) {
    case "stopped":
      return { ...ENDINGS.stopped, words: `${ENDINGS.stopped.words} ${notice ?? ""}`.trim() };
    case "cut":
    case "failed":
    case "withheld":
      return { ...ENDINGS[state], ...(notice && { words: notice }) };
    default:
      if (notice) return { icon: "info", words: notice };
      return state === "done" && text.trim() === "" ? { icon: "info", words: "The model gave no answer." } : undefined;
  }
}

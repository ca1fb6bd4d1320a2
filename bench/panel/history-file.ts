import type { TurnView } from "../../extension/chat/panel-messages.ts";

/** The turns of an Aider chat history, where "#### " starts the user's lines and ">" starts Aider's own. */
export function turnsOf(history: string): TurnView[] {
  const turns: TurnView[] = [];
  for (const [, asked, replied] of history.matchAll(/((?:^#### .*\n)+)((?:^(?!#### ).*\n)*)/gm)) {
    const question = asked!.replace(/^#### | +$/gm, "").trim();
    const text = replied!.replace(/^(?:>(?: .*)?|# aider chat started .*)\n/gm, "").trim();
    if (text !== "")
      turns.push({ question, attachments: [], answer: { state: "done", text, reasoning: "", model: "" } });
  }
  return turns;
}

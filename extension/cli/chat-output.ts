import { Exchange, type ExchangeOptions } from "../chat/exchange.ts";
import type { Conversation } from "../chat/history/conversation.ts";
import type { Answer } from "../chat/history/records.ts";
import type { Session } from "./session.ts";
import { printable, tell } from "./terminal.ts";

/** Prints an answer as it comes, and remarks on standard error. `ended` rejects if it failed or was withheld. */
export function askAloud(
  session: Session,
  conversation: Conversation,
  question: string,
  options: ExchangeOptions,
): { ended: Promise<void>; stop(): void } {
  const remarks = new Set<string>();
  const write = replyWriter(session);

  function remark(text: string): void {
    session.stream("");
    if (!remarks.has(text) && !session.options.json) tell(text);
    remarks.add(text);
  }

  /** Before anything is sent. */
  function announce(): void {
    if (exchange.view.answer.state !== "waiting") return;
    for (const { label, tokens, notice } of exchange.view.attachments) {
      remark(`${tokens > 0 ? `Sending ${label} (${tokens} tokens).` : `Not sending ${label}.`} ${notice ?? ""}`.trim());
    }
    exchange.notices.forEach(remark);
  }

  function end({ state, text, reasoning, usage, notice }: Answer): void {
    if (state === "failed" || state === "withheld") {
      if (text !== "") session.stream("\n");
      throw exchange.error ?? new Error([...exchange.notices].at(-1));
    }
    if (options.isModerated) {
      write("reasoning", reasoning);
      write("text", text);
    }
    const finish = { done: "end", cut: "limit", stopped: "stopped" }[state];
    const { attachments } = exchange.view;
    session.print(
      { text, reasoning, finish, ...usage, conversation: conversation.id || null, attachments, notice },
      "",
    );
    exchange.notices.forEach(remark);
    if (state === "cut") remark("Raise --max-tokens, or --context if that is what ran out.");
  }

  const exchange = new Exchange(conversation, question, { ...options, onChange: announce, onPart: write });
  return { ended: exchange.ended.then(end), stop: () => exchange.stop() };
}

/** Reasoning goes to standard error, so that a pipe gets the answer alone. */
export function replyWriter(session: Session): (kind: "text" | "reasoning", text: string) => void {
  let last: "text" | "reasoning" | undefined;
  return (kind, text) => {
    if (session.options.json || text === "") return;
    if (last === "reasoning" && kind === "text") process.stderr.write("\n\n");
    session.stream(kind === "text" ? printable(text) : "");
    if (kind === "reasoning") process.stderr.write(printable(text));
    last = kind;
  };
}

import { createInterface, type CompleterResult } from "node:readline";
import type { ChatModel } from "../chat/chat-model.ts";
import type { ExchangeOptions } from "../chat/exchange.ts";
import type { Conversation } from "../chat/history/conversation.ts";
import type { Mentions } from "../chat/mentions/mention.ts";
import { askAloud } from "./chat-output.ts";
import type { Session } from "./session.ts";
import { printable, tell } from "./terminal.ts";

const HELP =
  "Tab completes an @ mention. /retry asks again, /new starts afresh, Ctrl+C stops an answer and Ctrl+D ends.";
/** Has the terminal mark what is pasted, so that a line end in it does not send the question. */
const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" };

interface Talk {
  conversation: Conversation;
  begin(): Promise<Conversation>;
  model: ChatModel;
  mentions: Mentions;
  asking: ExchangeOptions;
}

/** Answers the questions that are typed at the terminal, until it ends. */
export async function converse(session: Session, talk: Talk): Promise<void> {
  const { model, mentions, asking } = talk;
  let { conversation } = talk;
  let running: ReturnType<typeof askAloud> | undefined;

  async function answer(question: string): Promise<void> {
    if (question === "/new") return void (conversation = await talk.begin());
    const last = conversation.turns.at(-1);
    if (!(await conversation.refresh())) conversation = await talk.begin();
    if (question !== "/retry") running = askAloud(session, conversation, question, asking);
    else if (!last) throw new Error("There is nothing to retry. Ask a question first.");
    // The same seed would give the same answer.
    else running = askAloud(session, conversation, last.question, { ...asking, replaces: [last], sampling: undefined });
    await running.ended.finally(() => (running = undefined));
  }

  const place = model.leavesTo === undefined ? "" : ` Code leaves this machine, for ${model.leavesTo}.`;
  const topic = conversation.turns.length > 0 ? ` about "${conversation.title}"` : "";
  tell(`Chatting with ${model.name}${topic}.${place}\n${HELP}`);
  const stop = (): boolean => {
    running?.stop();
    return running !== undefined;
  };
  for await (const question of typedQuestions(mentions, stop)) {
    await answer(question).catch(({ message }: Error) => tell(message));
    console.error();
  }
}

/** Ctrl+C calls `stop`. If that finds nothing to stop, it clears the line, or on an empty one ends the questions. */
async function* typedQuestions(mentions: Mentions, stop: () => boolean): AsyncGenerator<string> {
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: "> ",
    completer: (line, done: (error: null, result: CompleterResult) => void) =>
      void completions(line, mentions).then((result) => done(null, result)),
  });
  let [isPasting, isClosed] = [false, false];
  /** For each line that has been entered and not yet read, whether it ended within a paste. */
  const pasted: boolean[] = [];
  process.stdin.on("keypress", (_, { name }: { name?: string }) => {
    if (name === "paste-start" || name === "paste-end") isPasting = name === "paste-start";
  });
  terminal.on("line", () => pasted.push(isPasting));
  terminal.on("close", () => (isClosed = true));
  terminal.on("SIGINT", () => {
    if (stop()) return;
    if (terminal.line === "") terminal.close();
    else terminal.write(null, { ctrl: true, name: "u" });
  });

  process.stderr.write(MARK_PASTES.on);
  try {
    const lines: string[] = [];
    terminal.prompt();
    for await (const line of terminal) {
      lines.push(line);
      if (pasted.shift()) continue;
      const question = lines.splice(0).join("\n").trim();
      if (question !== "") yield question;
      if (!isClosed) terminal.prompt();
    }
  } finally {
    process.stderr.write(`${MARK_PASTES.off}\n`);
  }
}

async function completions(line: string, mentions: Mentions): Promise<CompleterResult> {
  const typed = /(?<=^|\s)@\S*$/.exec(line)?.[0];
  if (typed === undefined) return [[], line];
  const suggestions = await mentions.suggest(typed.slice(1)).catch(() => []);
  // Readline can only add to what was typed.
  return [suggestions.map(({ insert }) => printable(insert)).filter((it) => it.startsWith(typed)), typed];
}

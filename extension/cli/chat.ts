import type { ChatModel } from "../chat/chat-model.ts";
import type { ExchangeOptions } from "../chat/exchange.ts";
import { Conversation } from "../chat/history/conversation.ts";
import { History } from "../chat/history/history.ts";
import { LONGEST_QUESTION } from "../chat/prompt/fit.ts";
import { galerneHome } from "../providers/engine-address.ts";
import { shortName } from "../providers/progress.ts";
import { askAloud } from "./chat-output.ts";
import { converse } from "./chat-prompt.ts";
import { readText } from "./input.ts";
import { terminalMentions } from "./mentions.ts";
import type { Session } from "./session.ts";
import { table } from "./table.ts";

interface ChatOptions {
  system?: string;
  maxTokens: number;
  temperature: number;
  seed: number;
  continue?: boolean;
  conversation?: string;
  save: boolean;
  safePrompt?: boolean;
  moderate?: boolean;
}

/** Piped text is rarely the user's own, so an @ in it must not fetch files. */
const NO_MENTIONS: ExchangeOptions["mentions"] = { attach: () => Promise.resolve([]) };

export async function chatCommand(session: Session, message: string | undefined, options: ChatOptions): Promise<void> {
  const isPiped = message === "-" || (message === undefined && !process.stdin.isTTY);
  const question = isPiped ? await readText() : message;
  if (question?.trim() === "") throw new Error("The message is empty. Give the model something to answer.");
  if (question && question.length > LONGEST_QUESTION) {
    throw new Error(`The message has more than ${LONGEST_QUESTION / 1e6} million characters. Give a part of it.`);
  }

  const history = await historyOf(session);
  const begin = (): Promise<Conversation> => (options.save ? history.begin() : Promise.resolve(new Conversation("")));
  const conversation = (await continued(history, options)) ?? (await begin());
  const model = await modelOf(session);
  const terminal = terminalMentions(session.workspace, session.runtime);
  const { system, maxTokens, temperature, seed, safePrompt: isSafe = false, moderate: isModerated = false } = options;
  const asking: ExchangeOptions = {
    ...{ system, maxTokens, sampling: { temperature, seed }, isSafe, isModerated },
    model: () => Promise.resolve(model),
    workspace: session.workspace,
    mentions: isPiped ? NO_MENTIONS : terminal.mentions,
  };
  try {
    if (question === undefined)
      await converse(session, { conversation, begin, model, mentions: terminal.mentions, asking });
    else await askAloud(session, conversation, question, asking).ended;
  } finally {
    terminal.dispose();
  }
}

export async function historyCommand(session: Session, words: string[]): Promise<void> {
  const conversations = await (await historyOf(session)).list(words.join(" "));
  // Sweden writes dates as ISO 8601 does.
  const when = (time: number): string =>
    new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
  const rows = conversations.map(({ id, updated, title, excerpt = "" }) => [id, when(updated), title, excerpt]);
  session.print({ conversations }, table(rows) || "No conversation was found in this workspace.");
}

async function historyOf(session: Session): Promise<History> {
  return new History(galerneHome(), { roots: [await session.realRoot()] });
}

async function continued(history: History, options: ChatOptions): Promise<Conversation | undefined> {
  const id = options.continue ? (await history.list())[0]?.id : options.conversation;
  if (id === undefined && options.continue)
    throw new Error("This workspace has no conversation yet. Leave out --continue.");
  return id === undefined ? undefined : history.open(id);
}

async function modelOf(session: Session): Promise<ChatModel> {
  const { server, options } = session;
  if (server) {
    const { model, leavesTo } = await server.describe();
    return { name: model ?? options.model ?? "the server's model", provider: server, leavesTo };
  }
  const choice = await session.choice("chat");
  return { name: shortName(choice.model), provider: session.engine.provider(choice) };
}

import type { Conversation, Message, Tool } from "../conversation.ts";
import { runsOf } from "./format.ts";

/** Refuses a conversation that no model was trained on. The rules are the same for all, so any can take over. */
export function checkConversation({ messages, tools = [] }: Conversation): void {
  checkTools(tools);
  const unanswered = new Set<string>();
  const requireResults = (): void => {
    const [id] = unanswered;
    if (id !== undefined) throw new Error(`The call ${JSON.stringify(id)} has no result. Add one right after it.`);
  };

  for (const [i, message] of messages.entries()) {
    const refuse = (problem: string): never => {
      throw new Error(`Message ${i + 1} ${problem}.`);
    };
    if (message.role !== "tool") requireResults();
    else if (!unanswered.delete(message.callId)) {
      refuse(`is a result for ${JSON.stringify(message.callId)}, and no such call waits for one. Remove it`);
    }
    if (message.role === "system" && ["assistant", "tool"].includes(messages[i - 1]?.role ?? "")) {
      refuse("is a system message after a reply. Move it to the start");
    }
    for (const { id } of message.role === "assistant" ? (message.calls ?? []) : []) {
      if (id === "" || unanswered.has(id)) refuse("has a call without an id of its own. Give each call one");
      unanswered.add(id);
    }
  }
  requireResults();
  if (!["user", "tool"].includes(messages.at(-1)?.role ?? "")) {
    throw new Error("The conversation has nothing to reply to. End it with a user's message or a tool's result.");
  }
}

function checkTools(tools: Tool[]): void {
  const names = new Set<string>();
  for (const { name } of tools) {
    if (!/^[\w-]{1,64}$/.test(name)) {
      throw new Error(`A tool is named ${JSON.stringify(name)}. Use 1 to 64 letters, digits, underscores and dashes.`);
    }
    if (names.has(name)) throw new Error(`Two tools are named ${name}. Rename one.`);
    names.add(name);
  }
}

/** Puts each run of results in the order of its calls, which is all that ties them together in some formats. */
export function inCallOrder<T extends Message>(messages: T[]): T[] {
  return runsOf(messages).flatMap((run, i, runs) => {
    const asker: Message | undefined = runs[i - 1]?.at(-1);
    if (run[0]!.role !== "tool" || asker?.role !== "assistant") return run;
    const results = new Map(run.map((result) => [result.role === "tool" && result.callId, result]));
    return asker.calls!.map(({ id }) => results.get(id)!);
  });
}

import type { ChatRequest, Message, Reply, ReplyPart } from "../../../../engine/service/protocol.ts";
import { latestCounts, type Backend, type Counts } from "../backend.ts";
import { Disguise } from "../control-spellings.ts";
import { brokeOff } from "../http/failure.ts";
import type { Call } from "../http/http.ts";

export async function reply(
  backend: Backend,
  request: ChatRequest,
  onPart: (part: ReplyPart) => void,
  call: Call,
): Promise<Reply> {
  const disguise = new Disguise();
  const { apply, remove } = disguise;
  const messages = request.messages.filter(hasContent).map((message) => disguised(message, apply));
  const tools = request.tools?.length
    ? (JSON.parse(apply(JSON.stringify(request.tools))) as ChatRequest["tools"])
    : undefined;

  let counts: Counts = {};
  let finish: Reply["finish"] | undefined;
  for await (const step of backend.chat({ ...request, messages, tools }, call)) {
    counts = latestCounts(counts, step);
    finish ??= step.finish;
    for (const part of step.parts) {
      const text = remove(part.kind === "call" ? part.call.arguments : part.text);
      if (part.kind === "call") onPart({ ...part, call: { ...part.call, arguments: text } });
      else if (text !== "") onPart({ ...part, text });
    }
  }
  if (!finish) throw brokeOff();
  return { finish, ...counts };
}

/** Mistral refuses a conversation with an empty turn of the assistant's, such as one that was cancelled. */
function hasContent(message: Message): boolean {
  return message.role !== "assistant" || message.text !== "" || !!message.calls?.length;
}

function disguised(message: Message, apply: Disguise["apply"]): Message {
  if (message.role !== "assistant") return { ...message, text: apply(message.text) };
  const { text, reasoning, calls } = message;
  return {
    role: "assistant",
    text: apply(text),
    reasoning: reasoning ? apply(reasoning) : undefined,
    calls: calls?.length ? calls.map((call) => ({ ...call, arguments: apply(call.arguments) })) : undefined,
  };
}

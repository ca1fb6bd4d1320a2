import type { ChatRequest, Message, Reply, ReplyPart, Tool, ToolCall } from "../../../engine/service/protocol.ts";
import type { ChatProvider } from "../../providers/provider.ts";
import { messageOf } from "../../providers/reply.ts";

const TRIES = 3;
const CALL_A_TOOL: Message = { role: "user", text: "Reply with a call to one of the tools, and with nothing else." };
const NOT_RUN = "This call was not run, because another one was invalid. Make it again.";

export interface Question extends ChatRequest {
  mustCall: boolean;
}

export interface Answer {
  /** Each names a tool on offer, and has a JSON object as its arguments. */
  calls: ToolCall[];
  /** All that the conversation gained, with what the caller is not shown. */
  written: Message[];
  /** Of the last try, unless that was cancelled. */
  reply?: Reply;
}

/**
 * Streams a reply's text, and gives its calls. VS Code has no form for a malformed call, so the model is told what is
 * wrong with one and tries again, as it does if it must call a tool and did not.
 */
export async function answer(
  provider: ChatProvider,
  { mustCall, ...request }: Question,
  onText: (text: string) => void,
  signal: AbortSignal,
): Promise<Answer> {
  const written: Message[] = mustCall ? [CALL_A_TOOL] : [];
  for (let tries = 1; ; tries++) {
    const parts: ReplyPart[] = [];
    const onPart = (part: ReplyPart): void => {
      parts.push(part);
      if (part.kind === "text" && !mustCall) onText(part.text);
    };
    const reply = await provider
      .chat({ ...request, messages: [...request.messages, ...written] }, onPart, signal)
      .catch((error: Error) => (signal.aborted ? undefined : Promise.reject(error)));
    if (!reply) return { calls: [], written: [...written, messageOf(parts.filter(({ kind }) => kind !== "call"))] };

    const message = messageOf(parts);
    const { calls = [] } = message;
    written.push(message);
    if (reply.finish === "limit" && calls.length === 0 && (mustCall || message.text === "")) {
      throw new Error("The model ran out of tokens before it had answered. Shorten the conversation, or ask for less.");
    }
    const faults = calls.map((call) => faultOf(call, request.tools ?? []));
    const fault = mustCall && calls.length === 0 ? "it called none" : faults.find(Boolean);
    if (!fault) return { calls, written, reply };
    if (tries === TRIES) {
      throw new Error(`The model failed ${TRIES} times to call a tool: ${fault}. Choose a stronger model.`);
    }
    written.push(...(calls.length === 0 ? [CALL_A_TOOL] : calls.map((call, i) => refusal(call, faults[i]))));
  }
}

function faultOf(call: ToolCall, tools: Tool[]): string | undefined {
  if (!tools.some(({ name }) => name === call.name)) return "the call names no tool on offer";
  return isObject(call.arguments) ? undefined : "the arguments are not a JSON object";
}

function isObject(json: string): boolean {
  try {
    JSON.parse(json);
    return json.trimStart().startsWith("{");
  } catch {
    return false;
  }
}

function refusal({ id }: ToolCall, fault: string | undefined): Message {
  return { role: "tool", callId: id, text: fault ? `Error: ${fault}. Correct it, and call again.` : NOT_RUN };
}

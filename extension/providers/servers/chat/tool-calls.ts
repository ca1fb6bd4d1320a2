import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { ReplyPart, Tool, ToolCall } from "../../../../engine/service/protocol.ts";

const Arguments = z.record(z.string(), z.unknown());

/** A call, or a part of one. Ollama and sometimes Mistral send the arguments as an object. */
export const CallFragment = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.union([z.string(), Arguments]).nullish() }).nullish(),
});

/** Puts calls together from their fragments. */
export class CallAssembly {
  private readonly calls: ToolCall[] = [];
  private readonly latestAt = new Map<number, ToolCall>();

  add({ index, id, function: written }: z.infer<typeof CallFragment>): void {
    let call = this.latestAt.get(index ?? 0);
    // Mistral may give all its calls the index 0, and leaves an id out by sending "null".
    const isAnother = written?.name && call?.name && (id !== call.id || id === "null") && !!parsed(call.arguments);
    if (!call || isAnother) {
      call = { id: id ?? "", name: "", arguments: "" };
      this.calls.push(call);
      this.latestAt.set(index ?? 0, call);
    }
    call.name ||= written?.name ?? "";
    const text = written?.arguments ?? "";
    call.arguments += typeof text === "string" ? text : JSON.stringify(text);
  }

  /** The calls so far, each once. If the reply was stopped short, those that it left unfinished are dropped. */
  take(finish: "end" | "limit"): ReplyPart[] {
    this.latestAt.clear();
    return this.calls
      .splice(0)
      .filter((call) => finish === "end" || parsed(call.arguments))
      .map((call) => ({ kind: "call", call: { id: newCallId(), name: call.name, arguments: call.arguments || "{}" } }));
  }
}

/** A server's own ids are not kept, as the conversation may go on with a model that refuses their form. */
function newCallId(): string {
  return randomBytes(5).toString("hex").slice(1);
}

/** Servers parse the arguments of earlier calls, and would refuse a conversation for good over one that is no object. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  return parsed(call.arguments) ?? { invalid_json: call.arguments };
}

export function toolsField(tools: Tool[] | undefined): object[] | undefined {
  return tools?.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
}

function parsed(text: string): Record<string, unknown> | undefined {
  try {
    return Arguments.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

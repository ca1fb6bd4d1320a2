import type { Tool, ToolCall } from "../conversation.ts";
import type { Tokenizer } from "../tokenizer.ts";
import { joinTexts, type AssistantTurn, type Piece } from "./format.ts";
import { argumentsJson, pythonJson, toolJson } from "./python-json.ts";

export type MistralVersion = 1 | 3 | 7 | 11 | 13;

/** How one version of Mistral's format spells each kind of turn. */
export class MistralTurns {
  readonly think?: { open: number; close: number };
  private readonly thinksInText: boolean;

  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly version: MistralVersion,
  ) {
    const [open, close] = [tokenizer.marker("[THINK]"), tokenizer.marker("[/THINK]")];
    if (open !== undefined && close !== undefined) this.think = { open, close };
    this.thinksInText = version === 11 || (tokenizer.vocabulary.chatTemplate?.includes("<think>") ?? false);
  }

  system(prompt: Piece[]): Piece[] {
    return this.enclosed("SYSTEM_PROMPT", joinTexts(prompt));
  }

  tools(tools: Tool[]): Piece[] {
    return tools.length === 0 ? [] : this.enclosed("AVAILABLE_TOOLS", [`[${tools.map(toolJson).join(", ")}]`]);
  }

  user(text: string): Piece[] {
    return this.version === 1 ? [`[INST] ${text} [/INST]`] : this.enclosed("INST", [text]);
  }

  /** Neighbouring replies are one turn. */
  reply(replies: AssistantTurn[]): Piece[] {
    const verbatim = replies.length === 1 ? replies[0]!.verbatim : undefined;
    const calls = verbatim?.calls ?? replies.at(-1)!.calls ?? [];
    return [...(verbatim ? [verbatim.tokens] : this.prose(replies)), ...this.calls(calls), this.marker("</s>")];
  }

  /** Whether nothing of it would be written, as after an early cancel. The format has no empty turn. */
  isEmpty(reply: AssistantTurn): boolean {
    return !reply.verbatim && !reply.calls?.length && this.prose([reply]).length === 0;
  }

  result(id: string, text: string): Piece[] {
    if (this.version >= 13) return this.enclosed("TOOL_RESULTS", [text]);
    if (this.version >= 7) return this.enclosed("TOOL_RESULTS", [id, this.marker("[TOOL_CONTENT]"), text]);
    const json = `{"content": ${pythonJson(text || "{}")}, "call_id": ${JSON.stringify(id)}}`;
    return this.enclosed("TOOL_RESULTS", [json]);
  }

  private prose(replies: AssistantTurn[]): Piece[] {
    const pieces: Piece[] = [];
    for (const { text, reasoning } of replies) {
      if (reasoning && this.think) pieces.push(this.think.open, reasoning, this.think.close);
      const inText = reasoning && !this.think && this.thinksInText;
      const said = inText ? `<think>\n${reasoning}\n</think>\n${text}` : text;
      if (said !== "") pieces.push(typeof pieces.at(-1) === "string" ? `\n\n${said}` : said);
    }
    const joined = joinTexts(pieces);
    const isTrimmed = this.version >= 3 && joined.length === 1;
    return isTrimmed ? [(joined[0] as string).replace(/(?<! ) +$/, "")] : joined;
  }

  private calls(calls: ToolCall[]): Piece[] {
    if (calls.length === 0) return [];
    const open = this.marker("[TOOL_CALLS]");
    if (this.version >= 11) {
      return calls.flatMap((call) => {
        const id = this.version === 11 ? [this.marker("[CALL_ID]"), call.id] : [];
        return [open, call.name, ...id, this.marker("[ARGS]"), argumentsJson(call)];
      });
    }
    const objects = calls.map(
      (call) =>
        `{"name": ${JSON.stringify(call.name)}, "arguments": ${argumentsJson(call)}, "id": ${JSON.stringify(call.id)}}`,
    );
    return [open, `[${objects.join(", ")}]`];
  }

  private enclosed(name: string, body: Piece[]): Piece[] {
    return [this.marker(`[${name}]`), ...body, this.marker(`[/${name}]`)];
  }

  marker(spelling: string): number {
    const token = this.tokenizer.marker(spelling);
    if (token !== undefined) return token;
    throw new Error(`The model's file lacks the token ${spelling} of its chat format. Download a newer one.`);
  }
}

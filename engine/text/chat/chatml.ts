import type { Tool } from "../conversation.ts";
import type { Tokenizer } from "../tokenizer.ts";
import { inCallOrder } from "./check.ts";
import { joinTexts, runsOf, withMarkers } from "./format.ts";
import type { AssistantTurn, ChatFormat, Piece, Turn } from "./format.ts";
import { argumentsJson, toolJson } from "./python-json.ts";
import { defaultSystemPrompt } from "./template.ts";

const TAGS = ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"];

// The words that Qwen was trained on.
const BEFORE_TOOLS = `# Tools

You may call one or more functions to assist with the user query.

You are provided with function signatures within <tools></tools> XML tags:
<tools>`;
const AFTER_TOOLS = `
</tools>

For each function call, return a json object with function name and arguments within <tool_call></tool_call> XML tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>`;

/** ChatML, with Qwen's tools if the vocabulary has their tokens. `start` and `end` enclose a turn. */
export function chatMl(tokenizer: Tokenizer, start: number, end: number): ChatFormat {
  const [open, close] = [tokenizer.marker("<tool_call>"), tokenizer.marker("</tool_call>")];
  const defaultSystem = defaultSystemPrompt(tokenizer, "<|im_start|>system\n", "<|im_end|>");
  const own = (text: string): Piece[] => withMarkers(tokenizer, TAGS, text);
  const turn = (role: string, body: Piece[]): Piece[] => [start, `${role}\n`, ...body, end, "\n"];

  function opening(system: string | undefined, tools: Tool[]): Piece[] {
    if (tools.length === 0) return system === undefined ? [] : turn("system", [system]);
    const list = [BEFORE_TOOLS, ...tools.map(toolJson)].join("\n");
    return turn("system", [system === undefined ? list : `${system}\n\n${list}`, ...own(AFTER_TOOLS)]);
  }

  function reply({ text, calls = [], verbatim }: AssistantTurn): Piece[] {
    if (verbatim) return [verbatim.tokens];
    const written = calls.map((call) => [
      ...own("<tool_call>\n"),
      `{"name": ${JSON.stringify(call.name)}, "arguments": ${argumentsJson(call)}}`,
      ...own("\n</tool_call>"),
    ]);
    return lines(text === "" ? written : [[text], ...written]);
  }

  function run(turns: Turn[]): Piece[] {
    if (turns[0]!.role !== "tool") {
      return turns.flatMap((each) => turn(each.role, each.role === "assistant" ? reply(each) : [each.text]));
    }
    const results = turns.map(({ text }) => [...own("<tool_response>\n"), text, ...own("\n</tool_response>")]);
    return turn("user", lines(results));
  }

  return {
    name: "chatml",
    syntax: {
      call: open === undefined || close === undefined ? undefined : { open, close, hasIds: false },
      leadingSpace: false,
    },
    layOut(turns, tools) {
      const hasSystem = turns[0]!.role === "system";
      return joinTexts([
        ...tokenizer.start,
        ...opening(hasSystem ? turns[0]!.text : defaultSystem, tools),
        ...runsOf(inCallOrder(turns.slice(hasSystem ? 1 : 0))).flatMap(run),
        start,
        "assistant\n",
      ]);
    },
  };
}

function lines(blocks: Piece[][]): Piece[] {
  return blocks.flatMap((block, i) => (i === 0 ? block : ["\n", ...block]));
}

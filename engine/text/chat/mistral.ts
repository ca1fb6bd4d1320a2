import type { Tool } from "../conversation.ts";
import type { Tokenizer } from "../tokenizer.ts";
import { inCallOrder } from "./check.ts";
import { runsOf, withMarkers } from "./format.ts";
import type { ChatFormat, Piece, ReplySyntax, Turn } from "./format.ts";
import { MistralTurns, type MistralVersion } from "./mistral-turns.ts";
import { defaultSystemPrompt } from "./template.ts";

/** Mistral's format, as mistral-common writes it. The versions differ in where the system prompt and the tools go. */
export function mistral(tokenizer: Tokenizer, version: MistralVersion): ChatFormat {
  const spell = new MistralTurns(tokenizer, version);
  const defaultSystem =
    version >= 7 ? defaultSystemPrompt(tokenizer, "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]") : undefined;
  // A reasoning model marks its thoughts only when its own prompt tells it how, so that follows any other.
  const isReliedOn = /\[THINK\]|<think>/.test(defaultSystem ?? "");

  function opening(system: string | undefined): Piece[] {
    const own = withMarkers(tokenizer, ["[THINK]", "[/THINK]"], defaultSystem ?? "");
    if (system === undefined) return defaultSystem === undefined ? [] : spell.system(own);
    return spell.system(isReliedOn ? [`${system}\n\n`, ...own] : [system]);
  }

  /** Before v7 there is no system turn, and `system` goes into a user's. */
  function body(runs: Turn[][], tools: Tool[], system: string): Piece[] {
    const users = runs.filter(([first]) => first!.role === "user");
    const withSystem = version === 1 ? users[0] : users.at(-1);
    const withTools = version === 13 ? users[0] : users.at(-1);
    return runs.flatMap((run) => {
      switch (run[0]!.role) {
        case "user": {
          const text = run === withSystem && system !== "" ? `${system}\n\n${paragraphs(run)}` : paragraphs(run);
          return [...spell.tools(run === withTools ? tools : []), ...spell.user(text)];
        }
        case "assistant":
          return spell.reply(run.filter((turn) => turn.role === "assistant"));
        default:
          return run.flatMap((turn) =>
            turn.role === "tool" ? spell.result(turn.callId, turn.text) : spell.system([turn.text]),
          );
      }
    });
  }

  function layOut(all: Turn[], tools: Tool[]): Piece[] {
    const said = all.filter((turn) => turn.role !== "assistant" || !spell.isEmpty(turn));
    const turns = version >= 11 ? inCallOrder(said) : said;
    if (version >= 7) {
      const system = turns[0]!.role === "system" ? turns[0]!.text : undefined;
      return [...opening(system), ...body(runsOf(turns.slice(system === undefined ? 0 : 1)), tools, "")];
    }
    const runs = runsOf(turns).filter(([first]) => first!.role !== "system");
    if (runs[0]![0]!.role !== "user") runs.unshift([{ role: "user", text: "" }]);
    return body(runs, tools, paragraphs(turns.filter(({ role }) => role === "system")));
  }

  return {
    name: `mistral-v${version}`,
    syntax: { call: callSyntax(tokenizer, version), think: spell.think, leadingSpace: addsSpace(tokenizer) },
    layOut: (turns, tools) => [spell.marker("<s>"), ...layOut(turns, tools)],
  };
}

function callSyntax(tokenizer: Tokenizer, version: MistralVersion): ReplySyntax["call"] {
  const open = tokenizer.marker("[TOOL_CALLS]");
  if (version === 1 || open === undefined) return undefined;
  return { open, id: tokenizer.marker("[CALL_ID]"), arguments: tokenizer.marker("[ARGS]"), hasIds: version < 13 };
}

function addsSpace({ vocabulary }: Tokenizer): boolean {
  return vocabulary.kind === "sentencepiece" && vocabulary.addSpace;
}

function paragraphs(turns: Turn[]): string {
  return turns.flatMap(({ text }) => text || []).join("\n\n");
}

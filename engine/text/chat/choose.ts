import type { Tokenizer } from "../tokenizer.ts";
import { chatMl } from "./chatml.ts";
import type { ChatFormat } from "./format.ts";
import type { MistralVersion } from "./mistral-turns.ts";
import { mistral } from "./mistral.ts";

/** Newest first, each with a token that no older one has. Versions 11 and 13 have the same tokens. */
const MISTRAL_VERSIONS = [
  [13, "[ARGS]"],
  [11, "[ARGS]"],
  [7, "[SYSTEM_PROMPT]"],
  [3, "[INST]"],
] as const;

/** The first vocabulary has no control token to be known by, and as many entries as Llama's. */
const INST_IN_V1 = "733,16289,28793";

/** The format that the model was trained on, judged by its template and its vocabulary. */
export function chatFormat(tokenizer: Tokenizer): ChatFormat | undefined {
  const { chatTemplate = "", eos } = tokenizer.vocabulary;
  const [start, end] = [tokenizer.marker("<|im_start|>"), tokenizer.marker("<|im_end|>")];
  // Base models have these tokens too, and end their texts with another.
  const isChatMl = chatTemplate === "" ? end === eos : /<\|im_start\|>|^chatml$/.test(chatTemplate);
  if (isChatMl && start !== undefined && end !== undefined) return chatMl(tokenizer, start, end);

  const version = mistralVersion(tokenizer, chatTemplate);
  return version && mistral(tokenizer, version);
}

/** The newest version that the template allows and the vocabulary can spell: converters have added wrong templates. */
function mistralVersion(tokenizer: Tokenizer, template: string): MistralVersion | undefined {
  const newest = newestFor(template, tokenizer.marker("[THINK]") !== undefined);
  if (newest === undefined) return undefined;
  const found = MISTRAL_VERSIONS.find(([version, token]) => version <= newest && tokenizer.marker(token) !== undefined);
  return found?.[0] ?? (tokenizer.encode("[INST]").join() === INST_IN_V1 ? 1 : undefined);
}

function newestFor(template: string, hasThinkTokens: boolean): number | undefined {
  // In place of a template, llama.cpp's converter may write a name such as mistral-v7-tekken.
  const named = /^mistral-v(\d+)/.exec(template);
  if (named) return Number(named[1]);
  if (template.includes("[CALL_ID]")) return 11;
  if (template.includes("[ARGS]")) return 13;
  if (template === "" || template.includes("[SYSTEM_PROMPT]")) return hasThinkTokens ? 13 : 11;
  return template.includes("[INST]") ? 3 : undefined;
}

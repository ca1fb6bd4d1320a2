import { SHORT_CONTEXT } from "../device.ts";
import { fitPrompt } from "../text/infill.ts";
import type { LoadedModel } from "./loaded-model.ts";
import type { Generation, GenerationRequest, Output } from "./protocol.ts";

/** Positions kept free for a hole's output. Not `maxTokens`, since all requests for one hole must get one prompt. */
const OUTPUT_ROOM = 256;

export async function generate(
  { kind, device, tokenizer, format, decoder }: LoadedModel,
  { prompt, maxTokens, oneLine, sampling, drafts = [], names, ahead, context: asked }: GenerationRequest,
  signal: AbortSignal,
  onOutput: (output: Output) => void,
  onPrefill?: (fraction: number) => void,
): Promise<Generation> {
  const isHole = typeof prompt !== "string";
  // A hole keeps to the memory that is set aside for it, however long a conversation may be.
  const context = Math.min(device.options.context, asked ?? SHORT_CONTEXT);
  const tokens = isHole
    ? fitPrompt(format, prompt, context - Math.min(OUTPUT_ROOM, context >> 2))
    : [...tokenizer.start, ...tokenizer.encode(prompt)];
  if (isHole && tokens.length === 0)
    return { finish: "end", device: kind, promptTokens: 0, computedTokens: 0, steps: 0 };

  const result = await decoder.generate({
    prompt: tokens,
    // The last token of the output takes no position.
    maxTokens: isHole ? Math.min(maxTokens, Math.max(1, context - tokens.length + 1)) : maxTokens,
    oneLine,
    sampling,
    names,
    ahead,
    drafting: { drafts, before: isHole ? prompt.prefix + prompt.typed : prompt },
    priority: isHole ? "interactive" : "background",
    heal: isHole,
    signal,
    onProgress: isHole ? undefined : onPrefill,
    onOutput: (output, usage) =>
      onOutput(isHole ? { ...output, usage: { ...usage, device: kind } } : { id: output.id, text: output.text }),
  });
  return { ...result, device: kind };
}

import { fitPrompt } from "../text/infill.ts";
import type { LoadedModel } from "./loaded-model.ts";
import type { Generation, GenerationRequest, Output } from "./protocol.ts";

export async function generate(
  { kind, device, tokenizer, format, decoder }: LoadedModel,
  { prompt, maxTokens, oneLine, sampling }: GenerationRequest,
  signal: AbortSignal,
  onOutput: (output: Output) => void,
): Promise<Generation> {
  const isHole = typeof prompt !== "string";
  const result: Generation = { finish: "line", device: kind, promptTokens: 0, computedTokens: 0, steps: 0 };
  const tokens = isHole
    ? fitPrompt(format, prompt, device.options.context - maxTokens)
    : [...tokenizer.start, ...tokenizer.encode(prompt)];
  if (isHole && tokens.length === 0) return { ...result, finish: "end" };

  const lineEnded = new AbortController();
  try {
    result.finish = await decoder.generate(
      {
        prompt: tokens,
        maxTokens,
        sampling,
        priority: isHole ? "interactive" : "background",
        heal: isHole,
        signal: AbortSignal.any([signal, lineEnded.signal]),
        onOutput(output) {
          onOutput(output);
          if (oneLine && /[\r\n]/.test(output.text)) lineEnded.abort();
        },
      },
      (usage) => Object.assign(result, usage),
    );
  } catch (error) {
    if (!lineEnded.signal.aborted) throw error;
  }
  return lineEnded.signal.aborted ? { ...result, finish: "line" } : result;
}

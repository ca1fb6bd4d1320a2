import { Decoder } from "../../engine/decode/decoder.ts";
import type { Device, Step } from "../../engine/device.ts";
import { generate } from "../../engine/service/generate.ts";
import type { GenerationRequest, Output } from "../../engine/service/protocol.ts";
import { infillFormat, type Hole } from "../../engine/text/infill.ts";
import type { Tokenizer } from "../../engine/text/tokenizer.ts";

export interface Script {
  /** The tokens that the model prefers after `context`, the best first. Failing those, it takes any that is allowed. */
  prefer?: (context: number[]) => number[];
  /** What each position after the first adds to a step of `stepMs`, as a share of it. */
  price?: number;
  stepMs?: number;
  sequences?: number;
  context?: number;
  isCodestral?: boolean;
  onStep?: (step: Step) => void;
}

/** The real service and decoder, over a device whose answers and clock follow a script. */
export function scriptedModel(tokenizer: Tokenizer, script: Script = {}) {
  const { prefer = () => [], price = 0.1, stepMs = 1, sequences = 4, context = 4096, isCodestral = false } = script;
  const held = Array.from({ length: sequences }, () => [] as number[]);
  const steps: Step[] = [];
  let clock = 0;
  const device: Device = {
    options: { context, sequences },
    maxBatch: 512,
    efficientBatch: 16,
    isRecurrent: false,
    dispose: async () => {},
    resumePoint: (_, position) => position,
    fits: () => true,
    fork: async (source, target, length) => Boolean((held[target] = held[source].slice(0, length))),
    async run(step) {
      const { position, tokens, predictions, sampling } = step;
      const sequence = held[step.sequence];
      if (position > sequence.length || position + tokens.length > context) throw new Error("A step is out of place.");
      steps.push(step);
      script.onStep?.(step);
      sequence.splice(position, Infinity, ...tokens);
      clock += stepMs * (1 + price * (tokens.length - 1));
      return Array.from({ length: predictions }, (_, row) => {
        const mask = sampling?.masks?.[row];
        const preferred = prefer(sequence.slice(0, sequence.length - predictions + row + 1));
        const [token = mask?.[0] ?? tokenizer.vocabulary.eos!, second] = preferred.filter(
          (id) => mask?.includes(id) ?? true,
        );
        return {
          token,
          probability: 0.5,
          runnerUp: second === undefined ? undefined : { token: second, probability: 0.25 },
        };
      });
    },
  };
  const decoder = new Decoder(device, tokenizer, { now: () => clock });
  const format = infillFormat(tokenizer, isCodestral);

  async function request(fields: Partial<GenerationRequest>, signal = new AbortController().signal) {
    const outputs: Output[] = [];
    const started = clock;
    const result = await generate(
      { kind: "cpu", device, tokenizer, format, decoder },
      { model: "", device: "cpu", job: 0, prompt: "", maxTokens: 64, ...fields },
      signal,
      (output) => outputs.push(output),
    );
    return { ...result, outputs, text: outputs.map(({ text }) => text).join(""), cost: (clock - started) / stepMs };
  }
  return { request, steps, format, decoder, device };
}

/** A model that knows one text by heart, in its natural tokens, and ends the text anywhere else. */
export function reciting(tokens: number[]): Script["prefer"] {
  return (context) =>
    context.every((token, i) => token === tokens[i]) ? tokens.slice(context.length, context.length + 1) : [];
}

export function hole(parts: Partial<Hole>): Hole {
  return { repository: "r", path: "p", files: [], prefix: "", typed: "", suffix: "", ...parts };
}

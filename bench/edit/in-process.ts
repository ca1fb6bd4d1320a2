// Galerne's decoder in this process, where the benchmark can reach in between it and the device.
import { chat } from "../../engine/service/chat.ts";
import { findHardware } from "../../engine/service/hardware.ts";
import { prepareLoad, type LoadedModel } from "../../engine/service/loaded-model.ts";
import type { ChatProvider } from "../../extension/providers/provider.ts";
import type { Options } from "./options.ts";

export async function load({ model, device }: Options): Promise<LoadedModel> {
  const prepared = await prepareLoad({ name: model, path: model, hardware: await findHardware(device) });
  return prepared.load(() => {});
}

export function providerOf(model: LoadedModel): ChatProvider {
  return {
    chat: (request, onPart, signal = new AbortController().signal) => chat(model, request, signal, onPart),
    contextSize: () => Promise.resolve(model.plan.context),
    countTokens: (text) => Promise.resolve(model.tokenizer.encode(text).length),
  };
}

export function withoutDrafts({ decoder }: LoadedModel): void {
  const generate = decoder.generate.bind(decoder);
  decoder.generate = (job) => generate({ ...job, drafting: undefined });
}

/** Makes a model write `tokens` after any prompt. Every forward pass still runs. */
export class Replay {
  tokens: number[] = [];
  /** For each of them, whether the model would have written another. */
  overruled: boolean[] = [];

  constructor({ decoder, device, tokenizer }: LoadedModel) {
    const [generate, run] = [decoder.generate.bind(decoder), device.run.bind(device)];
    let promptLength = 0;
    decoder.generate = (job) => {
      [promptLength, this.overruled] = [job.prompt.length, []];
      return generate(job);
    };
    device.run = async (step) => {
      const first = step.position + step.tokens.length - step.predictions + 1 - promptLength;
      return (await run(step)).map((prediction, row) => {
        const token = this.tokens[first + row] ?? tokenizer.vocabulary.eos!;
        this.overruled[first + row] = first + row < this.tokens.length && token !== prediction.token;
        return { ...prediction, token };
      });
    };
  }
}

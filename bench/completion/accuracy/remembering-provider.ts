import type { Generation, Output } from "../../../engine/service/protocol.ts";
import type { Provider } from "../../../extension/providers/provider.ts";

const NO_WORK: Generation = { finish: "limit", device: "cpu", promptTokens: 0, computedTokens: 0, steps: 0 };

/** Spares an untimed run the work that cannot change an answer: prefilling ahead, and a request that was made before. */
export function rememberingProvider(provider: Provider): Provider {
  /** A request that was cancelled, as most are once their answer is clear, has no `generation`. */
  const asked = new Map<string, { outputs: Output[]; generation?: Generation }>();
  return {
    async generate(request, onOutput, signal): Promise<Generation> {
      if (request.maxTokens === 0) return NO_WORK;
      const key = JSON.stringify({ ...request, drafts: undefined });
      const known = asked.get(key) ?? { outputs: [] };
      asked.set(key, known);
      for (const output of known.outputs) {
        onOutput(output);
        signal?.throwIfAborted();
      }
      // Decoding is greedy, so asking again for more repeats the outputs that were just replayed.
      let index = 0;
      const record = (output: Output): void => {
        if (index++ < known.outputs.length) return;
        known.outputs.push(output);
        onOutput(output);
      };
      return (known.generation ??= await provider.generate(request, record, signal));
    },
  };
}

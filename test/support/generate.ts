import type { Decoder } from "../../engine/decode/decoder.ts";
import type { Job, Output } from "../../engine/decode/job.ts";

/** Runs a job to its end, and gathers all that it reported. */
export async function generate(decoder: Decoder, prompt: readonly number[], job: Partial<Job> = {}) {
  const outputs: Output[] = [];
  const result = await decoder.generate({
    prompt,
    maxTokens: 8,
    priority: "interactive",
    heal: false,
    signal: new AbortController().signal,
    ...job,
    onOutput: (output) => outputs.push(output),
  });
  return { ...result, outputs, ids: outputs.map(({ id }) => id), text: outputs.map(({ text }) => text).join("") };
}

import type { Decoder, Job, Usage } from "../../engine/decode/decoder.ts";

/** Runs a job to its end, and gathers all that it reported. */
export async function generate(decoder: Decoder, prompt: readonly number[], job: Partial<Job> = {}) {
  const result = { ids: [] as number[], text: "" };
  let usage!: Usage;
  const finish = await decoder.generate(
    {
      prompt,
      maxTokens: 8,
      priority: "interactive",
      heal: false,
      signal: new AbortController().signal,
      ...job,
      onOutput(output) {
        result.ids.push(output.id);
        result.text += output.text;
        job.onOutput?.(output);
      },
    },
    (reported) => (usage = reported),
  );
  return { ...result, ...usage, finish };
}

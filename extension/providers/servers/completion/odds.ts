import { z } from "zod";
import type { Output } from "../../../../engine/service/protocol.ts";

const Candidate = z.object({ token: z.string(), logprob: z.number().nullable() });
/** A generated token with the likeliest ones at its position, as llama-server and Ollama give it. */
export const Scored = Candidate.extend({ top_logprobs: z.array(Candidate).optional() });

/** The odds of `text`, which may be several tokens. A control token is spelled as one of `stops`, or not at all. */
export function odds(
  text: string,
  tokens: z.infer<typeof Scored>[] | null | undefined,
  stops: string[] = [],
): Pick<Output, "probability" | "runnerUp"> {
  if (!tokens?.length) return {};
  const probability = Math.exp(tokens.reduce((sum, { logprob }) => sum + (logprob ?? 0), 0));
  const other = tokens[0]!.top_logprobs?.find(({ token }) => token !== text);
  if (tokens[0]!.token !== text || !other?.logprob || other.token.includes("\uFFFD")) return { probability };
  const endsHole = ["", "</s>", ...stops].includes(other.token);
  return { probability, runnerUp: { text: endsHole ? "\n" : other.token, probability: Math.exp(other.logprob) } };
}

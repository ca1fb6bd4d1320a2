import { randomInt } from "node:crypto";
import type { ChatRequest } from "../../engine/service/protocol.ts";

/** Mistral's advice for Devstral and Ministral Instruct, and for its models that reason, which loop when it is lower. */
const TEMPERATURES = { steady: 0.15, lively: 0.7 };
const REASONING_MODELS = /magistral|reasoning/i;

/** A retry is lively too: at the steady temperature, most seeds give the answer that the user has just turned down. */
export function samplingFor(model: string, isRetry: boolean): NonNullable<ChatRequest["sampling"]> {
  const temperature = isRetry || REASONING_MODELS.test(model) ? TEMPERATURES.lively : TEMPERATURES.steady;
  return { temperature, seed: randomInt(2 ** 31) };
}

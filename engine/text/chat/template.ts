import { runInNewContext } from "node:vm";
import { Template } from "@huggingface/jinja";
import type { Tokenizer } from "../tokenizer.ts";

/** A template is a program from a stranger, and every client waits while it runs. */
const TIMEOUT_MS = 2000;

/**
 * The system prompt that the model's template puts between `open` and `close` when a conversation brings none. No
 * user's text ever passes through the template, since its output could not tell that text from control tokens.
 */
export function defaultSystemPrompt({ vocabulary }: Tokenizer, open: string, close: string): string | undefined {
  const { chatTemplate = "" } = vocabulary;
  const render = (): string =>
    new Template(chatTemplate).render({ messages: [{ role: "user", content: "?" }], bos_token: "", eos_token: "" });
  try {
    const prompt = runInNewContext("render()", { render }, { timeout: TIMEOUT_MS }) as string;
    return prompt.split(open)[1]?.split(close)[0] || undefined;
  } catch (error) {
    console.warn(`The chat template fails, so the model gets no default system prompt: ${(error as Error).message}`);
    return undefined;
  }
}

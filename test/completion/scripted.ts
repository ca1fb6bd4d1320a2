import { onTestFinished } from "vitest";
import { BUDGETS } from "../../extension/completion/budget.ts";
import { Completer } from "../../extension/completion/completer.ts";

/**
 * A completer on a scripted model, for testing what is asked and when. `script` gets each request, and gives an
 * `output`: a text, or tokens as texts or as `{ text, probability, runnerUp }`. It may be slowed by a `gate` promise.
 */
export function scriptedCompleter(script, { context, ...options } = {}) {
  const requests = [];
  const provider = {
    async generate(request, onOutput, signal) {
      const record = { ...request, typed: request.prompt.typed, signal, sent: 0 };
      requests.push(record);
      const { output = "", finish = "end", gate } = script(record) ?? {};
      const tokens = typeof output === "string" ? (output.match(/\r?\n *|\w+|[^]/gu) ?? []) : output;
      await gate;
      for (const token of request.maxTokens === 0 ? [] : tokens) {
        await Promise.resolve();
        signal.throwIfAborted();
        record.sent++;
        onOutput(typeof token === "string" ? { text: token } : token);
        if (request.oneLine && (token.text ?? token).includes("\n")) return { finish: "line" };
      }
      return { finish };
    },
  };
  const known = { snippets: async () => [], surroundings: async () => ({}), ...context };
  const completer = new Completer(provider, known, BUDGETS.gpu, options);
  onTestFinished(() => completer.stop());
  return { completer, requests, needed: () => requests.filter(({ ahead }) => !ahead) };
}

import { LocalContext } from "../../extension/context/local-context.ts";
import { grammars } from "../context/support.ts";

/** The worker's half of the context, with real grammars. */
export const context = new LocalContext(grammars, undefined, {});

export const block = (code, tag = "") => `\`\`\`${tag}\n${code}\n\`\`\``;

/**
 * A model that gives `replies` in turn, `step` characters at a time. A reply is a text, a function of the request, or
 * `{ text, reasoning, finish }`. A token is four characters.
 */
export function working(replies = [], { size = 32_768, step = 3 } = {}) {
  const [requests, sent] = [[], []];
  const provider = {
    contextSize: async () => size,
    countTokens: async (text) => Math.ceil(text.length / 4),
    async chat(request, onPart, signal) {
      requests.push(request);
      if (request.maxTokens === 0) return { finish: "limit" };
      const next = replies[sent.length];
      if (next === undefined) throw new Error("The model was asked once too often.");
      const reply = typeof next === "function" ? next(request) : next;
      const { text, reasoning, finish = "end" } = typeof reply === "string" ? { text: reply } : reply;
      sent.push("");
      if (reasoning) onPart({ kind: "reasoning", text: reasoning });
      for (let start = 0; start < text.length; start += step) {
        sent[sent.length - 1] += text.slice(start, start + step);
        onPart({ kind: "text", text: text.slice(start, start + step) });
        signal?.throwIfAborted();
      }
      return { finish };
    },
  };
  return { provider, context, requests, sent };
}

/** A text without its marks, and the lines from « to ». */
export function marked(text) {
  const lineOf = (mark) => text.slice(0, text.indexOf(mark)).split("\n").length - 1;
  const range = text.includes("«") ? { first: lineOf("«"), last: lineOf("»") } : undefined;
  return { text: text.replace(/[«»]/g, ""), range };
}

import type { Completion } from "./trace.ts";

/** One line for the log. It never quotes code, since logs get attached to bug reports. */
export function summarize(completion: Completion, ms: number): string {
  const outcome = "reason" in completion ? `No suggestion, because ${completion.reason}` : "Suggested";
  const { origin, device, computedTokens, promptTokens, steps } = completion.trace;
  if (origin === "none") return `${outcome}.`;
  const work = `${computedTokens} of ${promptTokens} prompt tokens computed, ${steps} steps on the ${device?.toUpperCase()}`;
  return `${outcome}, after ${Math.round(ms)} ms (${origin === "cache" ? "from text that was ready" : work}).`;
}

/** All that went into a completion and came out of it, as plain text. */
export function explainCompletion(completion: Completion, ms: number): string {
  const { details } = completion.trace;
  if (!details) return `${summarize(completion, ms)}\n`;

  const { hole, snippets, output, modelMs, confidence, isBlock, names } = details;
  const facts = [
    summarize(completion, ms),
    `The model wrote ${isBlock ? "a block" : "one line"} in ${Math.round(modelMs)} ms.`,
    confidence !== undefined && `It gives the first line a probability of ${Math.round(confidence * 100)}%.`,
    names !== undefined && `It was held to the ${names} members that can stand here.`,
  ];
  const parts: [title: string, text: string][] = [
    ["Suggestion", "text" in completion ? completion.text : ""],
    ["The model's output", output],
    ["Prompt: typed so far", hole.typed],
    ...snippets.map(({ source, path, text }): [string, string] => [`Prompt: snippet (${source}) from ${path}`, text]),
    [`Prompt: prefix from ${hole.path}`, hole.prefix],
    ["Prompt: suffix, unless the model has no FIM training", hole.suffix],
  ];
  const sections = parts.map(([title, text]) => `──── ${title} (${text.length} characters)\n${text}`);
  return `${[facts.filter(Boolean).join("\n"), ...sections].join("\n\n")}\n`;
}

import { hasHeader, splitImports } from "./imports.ts";
import { gistOf, linesIn } from "./lines.ts";
import { place } from "./place.ts";
import { promptFor, SETTINGS } from "./prompt.ts";
import { quote } from "./quote.ts";
import { elisionIn } from "./reply/elision.ts";
import type { Rewritten, Subject, Work } from "./work.ts";
import { writeCode, type Flaw, type Task } from "./write-code.ts";

const FORM = "Reply with only the code that replaces the selected code, in full, in one code block.";

interface Extras extends Pick<Task, "check"> {
  /** More code that the reply may repeat. */
  other?: string[];
}

/**
 * Has the model rewrite the region whole, since small models break diff formats. Most of the reply is then the
 * original, which the engine verifies many tokens at a time.
 */
export function rewrite(
  work: Work,
  subject: Subject,
  instruction: string,
  { other, check }: Extras = {},
): Promise<Rewritten> {
  const original = linesIn(subject.text.split("\n"), subject.region);
  return writeCode(work, subject, {
    request: `${instruction}\n${FORM}`,
    drafts: [original, ...(other ? [other] : [])].map((lines) => quote(lines, subject)),
    target: subject,
    check,
    place: (code) =>
      omission(code, original) ??
      onlyImports(code, original, subject) ??
      place(code, subject, subject.region).join("\n"),
  });
}

/** Computes all of the prompt but the instruction. It is only for a local model: a server would be sent the code. */
export async function prefill({ provider, signal }: Work, subject: Subject): Promise<void> {
  const { messages } = await promptFor(provider, subject, "");
  await provider.chat({ messages, maxTokens: 0, ...SETTINGS }, () => {}, signal);
}

function omission(code: string[], original: string[]): Flaw | undefined {
  const written = new Set(gistOf(code));
  const isWhole = gistOf(original).every((line) => written.has(line));
  const elision = isWhole ? undefined : elisionIn(code, original);
  if (elision === undefined) return undefined;
  return { complaint: `You left code out at: ${elision}`, cause: `The model left code out, and wrote "${elision}"` };
}

/** Models give "add this import" a block of its own. Taken for the answer, that would delete the region. */
function onlyImports(code: string[], original: string[], subject: Subject): Flaw | undefined {
  if (gistOf(original).length === 0 || hasHeader(gistOf(original))) return undefined;
  const { imports, rest } = splitImports(code, subject);
  if (imports.length === 0 || rest.length > 0) return undefined;
  return { complaint: "That block has only the imports.", cause: "The model wrote only imports" };
}

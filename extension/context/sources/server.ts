import { isDefinition } from "../syntax/outline.ts";
import { headerFrom } from "../text/headers.ts";
import type { Candidate, Scene } from "./candidate.ts";
import { signatureLines } from "./signatures.ts";

/** The definitions at the places that a language server named. */
export function* server({ places, names }: Scene): Generator<Candidate> {
  for (const { file, line } of places) {
    const entry = file.outline().find((entry) => isDefinition(entry) && entry.first <= line && line <= entry.line);
    yield { file, lines: entry ? signatureLines(file, entry, names) : headerFrom(file.lines, line) };
  }
}

import { isAbsolute } from "node:path";
import type { Generation } from "../../engine/service/protocol.ts";
import type { Provider } from "../providers/provider.ts";
import { whyExcluded } from "../workspace/exclusion.ts";
import { splitLine, type Cursor } from "./cursor.ts";
import { closers } from "./filters/closers.ts";
import type { Filter, Silence, Suggestion } from "./filters/filter.ts";
import { indentation } from "./filters/indentation.ts";
import { nextLine } from "./filters/next-line.ts";
import { nothingNew } from "./filters/nothing-new.ts";
import { restOfLine } from "./filters/rest-of-line.ts";
import { wholeLine } from "./filters/whole-line.ts";
import { holeAt } from "./prompt-layout.ts";

const FILTERS: Filter[] = [wholeLine, indentation, restOfLine, closers, nothingNew, nextLine];
const MAX_TOKENS = 64;
const MAX_LINE_LENGTH = 2000;

/** `generation` is missing if the model was not asked. */
export type Completion = (Suggestion | Silence) & { generation?: Generation };

/** The rest of the cursor's line, or the reason why there is none to offer. */
export async function complete(provider: Provider, cursor: Cursor, signal?: AbortSignal): Promise<Completion> {
  const { before, after } = splitLine(cursor);
  if (before.length + after.length > MAX_LINE_LENGTH) {
    return { reason: `the line is longer than ${MAX_LINE_LENGTH} characters` };
  }
  const exclusion = isAbsolute(cursor.path) ? await whyExcluded(cursor.path, cursor.root) : undefined;
  if (exclusion) return { reason: exclusion };

  let text = "";
  const request = { prompt: holeAt(cursor), maxTokens: MAX_TOKENS, oneLine: true };
  const generation = await provider.generate(request, (output) => (text += output.text), signal);

  const situation = { cursor, before, after, finish: generation.finish };
  const outcome = FILTERS.reduce<Suggestion | Silence>(
    (outcome, filter) => ("reason" in outcome ? outcome : filter(outcome, situation)),
    { text, replaces: 0 },
  );
  return { ...outcome, generation };
}

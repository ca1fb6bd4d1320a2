import type { Budget } from "../../../extension/completion/budget.ts";
import { Completer, type CompleterOptions } from "../../../extension/completion/completer.ts";
import type { Cursor } from "../../../extension/completion/cursor.ts";
import { SOURCES } from "../../../extension/context/context.ts";
import type { Answer } from "../clients/client.ts";
import { toAnswer, type Galerne } from "../clients/galerne.ts";
import { rememberingProvider } from "./remembering-provider.ts";
import { cursorAt, type Trial } from "./trials.ts";

export type Variants = Record<string, CompleterOptions & { budget?: Budget }>;

/** Those with the whole product's prompt come first, while the engine still has it cached. */
export const ABLATIONS: Variants = {
  "galerne, no steering": { off: ["steering"] },
  "galerne, no silence": { off: ["silence"] },
  "galerne, no context": { without: [...SOURCES] },
  ...Object.fromEntries(
    SOURCES.filter((source) => source !== "server").map((source) => [
      `galerne, only ${source}`,
      { without: SOURCES.filter((other) => other !== source) },
    ]),
  ),
};

/** Each variant's answers at each of the trial's cursors. */
export async function askGalerne(
  galerne: Galerne,
  trial: Trial,
  variants: Variants,
): Promise<Record<string, Answer[]>> {
  const { context } = galerne;
  const { file, tabs, editedLine, cursors } = trial;
  for (const { path, lines } of tabs) context.open(path, lines.join("\n"));
  if (editedLine !== undefined) {
    const text = tabs[0]!.lines[editedLine]!;
    const [start, end] = [0, text.length].map((column) => ({ line: editedLine, column }));
    context.edit(tabs[0]!.path, [{ start: start!, end: end!, text }]);
  }
  // Opened anew and never edited, so that no history of edits carries one cursor's text to another.
  const show = async (column: number): Promise<Cursor> => {
    const cursor = cursorAt(trial, column);
    context.close(file.path);
    context.open(file.path, cursor.lines.join("\n"));
    // A keystroke does not wait for a whole file to be parsed, which in an editor is long done.
    await context.surroundings({ path: file.path, line: cursor.line, column });
    return cursor;
  };

  const provider = rememberingProvider(galerne.provider);
  const answers: Record<string, Answer[]> = {};
  for (const [name, options] of Object.entries(variants)) {
    for (const { column } of cursors) {
      const completer = new Completer(provider, context, options.budget ?? galerne.budget, {
        ...options,
        mayWorkAhead: () => false,
      });
      await completer.prepare(await show(cursors[0]!.column));
      (answers[name] ??= []).push(toAnswer(await completer.suggest(await show(column), {})));
      completer.stop();
    }
  }
  for (const { path } of [file, ...tabs]) context.close(path);
  return answers;
}

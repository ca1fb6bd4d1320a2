import type { Context, Snippet, Source } from "../context/context.ts";
import type { Budget } from "./budget.ts";
import type { Cursor } from "./cursor.ts";
import { within } from "./deadline.ts";
import { Frame } from "./frame.ts";
import { expandTabs, withSpaces } from "./tabs.ts";

const SERVER_PATIENCE_MS = 150;
/** Other snippets mean computing the whole prompt again, which only the best of the most useful sources are worth. */
const DECISIVE_SOURCES = 2;

export async function snippetsAt(
  context: Context,
  cursor: Cursor,
  budget: Budget,
  without: readonly Source[] = [],
): Promise<Snippet[]> {
  const { path, line, column } = cursor;
  const { shown } = new Frame(withSpaces(cursor), budget, []);
  const definitions = await within(SERVER_PATIENCE_MS, cursor.server?.definitions());
  const snippets = await context.snippets({
    path,
    line,
    column,
    shown,
    tokens: budget.snippetTokens,
    definitions,
    without,
  });
  return snippets.map((snippet) => ({ ...snippet, text: expandTabs(snippet.text, snippet.path) }));
}

/** Whether the prompt's snippets can stay, now that `wanted` would be chosen. */
export function stillServe(current: readonly Snippet[], wanted: Snippet[]): boolean {
  const lines = new Set(current.flatMap(({ text }) => text.split("\n")));
  const decisive = wanted.filter(({ isBest }) => isBest).slice(-DECISIVE_SOURCES);
  return decisive.every(({ text }) => text.split("\n").every((line) => lines.has(line)));
}

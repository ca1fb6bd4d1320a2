import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { BUDGETS, type Budget } from "../completion/budget.ts";
import { Completer } from "../completion/completer.ts";
import { splitLine, type Cursor } from "../completion/cursor.ts";
import { within } from "../completion/deadline.ts";
import type { Completion } from "../completion/trace.ts";
import { WorkspaceContext } from "../context/workspace-context.ts";
import type { Provider } from "../providers/provider.ts";
import { isInside } from "../workspace/paths.ts";
import { LINE_END } from "../workspace/text/lines.ts";
import { readText } from "./input.ts";
import type { Session } from "./session.ts";
import { tell } from "./terminal.ts";

/** In a larger workspace than this allows for, the files that have been read by then must do. */
const INDEX_PATIENCE_MS = 10_000;

export async function completeCommand(session: Session, place: string): Promise<void> {
  const { cursor, source } = await cursorAt(place, await session.realRoot());
  const provider = await session.provider("completion");
  const device = session.server ? "server" : (await session.survey()).device;
  const budget = BUDGETS[device === "server" ? "gpu" : device];
  const started = performance.now();
  const { trace, ...outcome } = await completeOnce(session, provider, budget, cursor, source);
  const ms = Math.round(performance.now() - started);

  const { text: withLineFeeds, replaces, reason } = { text: "", replaces: 0, reason: null, ...outcome };
  const text = withLineFeeds.replaceAll("\n", LINE_END.exec(source)?.[0] ?? "\n");
  const { before, after } = splitLine(cursor);
  const line = before + text + after.slice(replaces);
  const { promptTokens, computedTokens, steps, details } = trace;
  const snippets = details?.snippets.map(({ path, source }) => ({ path, source })) ?? [];
  if (reason !== null && !session.options.json) console.error(`No suggestion: ${reason}.`);
  else session.print({ text, line, reason, device, promptTokens, computedTokens, steps, snippets, ms }, line);
}

/** As the editor's manual trigger does, once the workspace has been indexed. */
async function completeOnce(
  session: Session,
  provider: Provider,
  budget: Budget,
  cursor: Cursor,
  source: string,
): Promise<Completion> {
  const context = new WorkspaceContext(session.runtime, { onNotice: tell });
  const completer = new Completer(provider, context, budget, { mayWorkAhead: () => false });
  try {
    context.open(cursor.path, source);
    await within(INDEX_PATIENCE_MS, context.setRoots(cursor.root === undefined ? [] : [cursor.root]));
    return await completer.suggest(cursor, { manual: true });
  } finally {
    completer.stop();
    context.dispose();
  }
}

async function cursorAt(place: string, root: string): Promise<{ cursor: Cursor; source: string }> {
  const [, file, lineText, columnText] = /^(.+):([1-9]\d*):([1-9]\d*)$/s.exec(place) ?? [];
  if (file === undefined) throw new Error(`"${place}" is not a place. Give FILE:LINE:COLUMN, counted from 1.`);
  const source = await readText(resolve(root, file));
  const lines = source.split(LINE_END);
  const path = join(await realpath(dirname(resolve(root, file))), basename(file));

  const [line, column] = [Number(lineText) - 1, Number(columnText) - 1];
  const text = lines[line];
  if (text === undefined) throw new Error(`${file} has no line ${lineText}. Its last is ${lines.length}.`);
  if (column > text.length) {
    throw new Error(`Line ${lineText} of ${file} has no column ${columnText}. Its end is column ${text.length + 1}.`);
  }
  if (!text.slice(0, column).isWellFormed()) {
    throw new Error(`Column ${columnText} is in the middle of a character. Columns count UTF-16 units.`);
  }
  return { cursor: { path, root: isInside(root, path) ? root : undefined, lines, line, column }, source };
}

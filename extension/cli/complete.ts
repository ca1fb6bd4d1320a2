import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { explain } from "../../engine/explain.ts";
import { complete } from "../completion/complete.ts";
import { splitLine, type Cursor } from "../completion/cursor.ts";
import { isInside } from "../workspace/paths.ts";
import { readText } from "./input.ts";
import type { Session } from "./session.ts";

export async function completeCommand(session: Session, place: string): Promise<void> {
  const cursor = await cursorAt(place, session.options.workspace);
  const choice = await session.choice();
  const started = performance.now();
  const { generation, ...outcome } = await complete(session.engine.provider(choice), cursor);
  const ms = Math.round(performance.now() - started);

  const { text, replaces, reason } = { text: "", replaces: 0, reason: null, ...outcome };
  const { before, after } = splitLine(cursor);
  const line = before + text + after.slice(replaces);
  const { promptTokens = 0, computedTokens = 0 } = generation ?? {};
  const { device } = generation ?? (await session.engine.survey(choice.device));
  if (reason !== null && !session.options.json) console.error(`No suggestion: ${reason}.`);
  else session.print({ text, line, reason, device, promptTokens, computedTokens, ms }, line);
}

async function cursorAt(place: string, workspace: string): Promise<Cursor> {
  const [, file, lineText, columnText] = /^(.+):([1-9]\d*):([1-9]\d*)$/s.exec(place) ?? [];
  if (file === undefined) throw new Error(`"${place}" is not a place. Give FILE:LINE:COLUMN, counted from 1.`);
  const root = await realpath(workspace).catch((error: unknown) => {
    throw explain(`Cannot open the workspace ${resolve(workspace)}`, error);
  });
  const lines = (await readText(resolve(root, file))).split(/\r\n|\r|\n/);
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
  return { path, root: isInside(root, path) ? root : undefined, lines, line, column };
}

import { join, resolve } from "node:path";
import { summarize } from "../../extension/context/index/summary.ts";
import { LocalContext } from "../../extension/context/local-context.ts";
import { Grammars } from "../../extension/context/syntax/grammars.ts";
import { compileRuntime, startRuntime } from "../../extension/context/syntax/wasm-runtime.ts";
import { cursorIn } from "../support/cursor.ts";
import { folderWith } from "../support/sandbox.ts";

await startRuntime(await compileRuntime(resolve("dist/grammars")));
export const grammars = new Grammars(resolve("dist/grammars"));

/** Opens `marked` without its ‸, and gives the place of the ‸. */
export function openAt(context, path, marked) {
  const { line, column } = cursorIn(marked.replace(/^\uFEFF/, ""));
  context.open(path, marked.replace("‸", ""));
  return { path, line, column };
}

/** An indexed folder with `files`, in this process. The prompt is taken to hold the cursor's line and two above. */
export async function workspace(files = {}, using = grammars) {
  const root = folderWith(files);
  const [notices, parsed] = [[], []];
  const read = (path) => (parsed.push(path), summarize(path, using));
  const context = new LocalContext(using, read, { onNotice: (notice) => notices.push(notice) });
  await context.setRoots([root]);
  const at = (name) => join(root, name);
  const snippets = (name, marked, more) => {
    const place = openAt(context, at(name), marked);
    return context.snippets({ ...place, shown: { first: place.line - 2, last: place.line }, tokens: 800, ...more });
  };
  const surroundings = (name, marked) => context.surroundings(openAt(context, at(name), marked));
  return { root, at, context, notices, parsed, snippets, surroundings };
}

export const textOf = (snippets, source) =>
  snippets
    .filter((snippet) => !source || snippet.source === source)
    .map(({ text }) => text)
    .join("");

export const editAt = (line, column, text, end = { line, column }) => ({ start: { line, column }, end, text });

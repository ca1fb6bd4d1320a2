import { wholeSlice } from "../../text/shorten.ts";
import { counted, sentences } from "../../text/wording.ts";
import { block, clip, oneLine } from "./block.ts";
import { refusal, type Draft, type Material } from "./material.ts";
import type { Problem, Sources } from "./sources.ts";

const MOST_PROBLEMS = 500;
const LONGEST = { message: 1500, line: 240 };
const HEADING = "Problems that the editor reports, each with its line of code";

interface Report {
  path: string;
  text: string;
}

/** Errors before warnings, and in each the files used last first. */
export async function problemsMaterial({ workspace, editor }: Sources): Promise<Material> {
  if (!editor)
    return refusal("problems", "problems", "A terminal has no list of problems. Paste the compiler's output.");
  const recent = new Map(editor.recentFiles().map((path, index) => [path, index]));
  const age = ({ path }: Problem): number => recent.get(path) ?? recent.size;
  const byPlace = (a: Problem, b: Problem): number => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1);
  const problems = editor.problems().sort((a, b) => +b.isError - +a.isError || age(a) - age(b) || byPlace(a, b));

  // A message can quote its file, so a problem is sent only if the file could be.
  const files = new Map<string, string[] | undefined>();
  const reports: Report[] = [];
  let withheld = 0;
  for (const problem of problems) {
    if (reports.length === MOST_PROBLEMS) break;
    const { path } = problem;
    if (!files.has(path)) files.set(path, (await workspace.read(path).catch(() => undefined))?.split("\n"));
    const lines = files.get(path);
    if (lines) reports.push({ path, text: describe(problem, workspace.nameOf(path), lines) });
    else withheld++;
  }

  const count = problems.length - withheld;
  const barred = withheld > 0 && `Left out, being in files that Galerne may not read: ${withheld}.`;
  if (count === 0) return refusal("problems", "problems", barred || "The editor reports no errors or warnings.");
  const draft = (characters: number): Draft => {
    let room = characters - HEADING.length - 40;
    const sent = reports.filter(({ text }) => (room -= text.length + 1) >= 0);
    if (sent.length === 0) return { text: "" };
    const isCut = sent.length < count;
    const heading = isCut ? `${HEADING} (${sent.length} of ${count})` : HEADING;
    return {
      text: block(heading, "", sent.map(({ text }) => text).join("\n")),
      paths: [...new Set(sent.map(({ path }) => path))],
      notice: sentences(isCut && `Only the first ${sent.length} of ${count} were sent.`, barred),
    };
  };
  return { kind: "problems", label: counted(count, "problem"), draft };
}

function describe({ line, column, cell, isError, message, origin }: Problem, name: string, lines: string[]): string {
  const place = `${oneLine(name)}${cell === undefined ? "" : ` (cell ${cell + 1})`}:${line + 1}:${column + 1}`;
  const said = clip(message, LONGEST.message).trimEnd().replaceAll("\n", "\n  ");
  const start = Math.max(0, column - LONGEST.line / 2);
  const code = cell === undefined ? wholeSlice(lines[line] ?? "", start, start + LONGEST.line).trim() : undefined;
  return `${place}: ${isError ? "error" : "warning"}: ${said}${origin && ` (${origin})`}${code ? `\n  > ${code}` : ""}`;
}

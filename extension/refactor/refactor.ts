import { isBlank } from "../context/text/lines.ts";
import { readInstructions } from "../workspace/instructions.ts";
import type { Proposal } from "../workspace/review.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ACTIONS, extractInstruction, fixInstruction, type Action, type Problem } from "./actions.ts";
import { encloses, linesIn, sizeOf } from "./lines.ts";
import { droppedLines, removedDefinitions, repeatedFunction } from "./damage.ts";
import { quote } from "./quote.ts";
import { enclosing, functionAround, landmarksOf, trimmed } from "./region.ts";
import { rewrite } from "./rewrite.ts";
import { writeTests } from "./tests/write-tests.ts";
import { parse, type File, type LineRange, type Subject, type Work } from "./work.ts";

/** AGENTS.md gets about an eighth of the context. */
const GUIDELINE_CHARACTERS_PER_TOKEN = 0.5;

/** Where the user has asked for a refactor. */
export interface Site {
  /** As the workspace knows it. */
  path: string;
  /** VS Code's id. */
  language?: string;
  lines: LineRange;
  /** Whether `lines` are selected. Otherwise they only point at the code around them. */
  isSelection: boolean;
}

/** A site's file, and the region that an action works on. */
export interface Focus extends File {
  path: string;
  region: LineRange;
  /** The selected lines, if the region is more than those. */
  part?: LineRange;
}

export interface Request {
  action: Exclude<Action, "explain">;
  /** In the user's words. It is all that `edit` has, and adds to what the others ask. */
  instruction?: string;
  /** For `fix`. Those outside the region are left out. */
  problems?: Problem[];
}

/** Reads and parses the file. It needs no model. */
export async function focusOn(
  work: Pick<Work, "context">,
  workspace: Workspace,
  site: Site,
  action: Action,
): Promise<Focus> {
  const { path, language, isSelection } = site;
  const [name, text] = [workspace.nameOf(path), await workspace.read(path)];
  if (text === undefined) throw new Error(`There is no file ${name}.`);
  const file = await parse(work, { name, text, language });
  if (site.lines.last >= file.lines.length) {
    const count = file.lines.length - (file.lines.at(-1) === "" ? 1 : 0);
    throw new Error(`${name} has no line ${site.lines.last + 1}. Its last is ${count}.`);
  }
  const lines = trimmed(file, site.lines);
  // A new function needs a place beside the old one.
  const outer = isSelection && action === "extract" ? functionAround(file, lines) : undefined;
  const region = outer ?? (isSelection ? lines : enclosing(file, lines));
  if (action !== "edit" && isBlank(file.lines[region.first]!)) {
    throw new Error(`Line ${region.first + 1} of ${name} is blank. Select some code, or point at a function.`);
  }
  return { ...file, path, region, part: outer && !encloses(lines, outer) ? lines : undefined };
}

/** The focus, with what else the model should know. */
export async function subjectOf(work: Work, workspace: Workspace, focus: Focus): Promise<Subject> {
  const mostCharacters = (await work.provider.contextSize()) * GUIDELINE_CHARACTERS_PER_TOKEN;
  const { text: guidelines, notice } = await readInstructions(workspace, { near: focus.path, mostCharacters });
  if (notice) work.onNotice?.(notice);
  return { ...focus, guidelines, landmarks: landmarksOf(focus, focus.region) };
}

/** Undefined if the model changed nothing. */
export async function propose(
  work: Work,
  workspace: Workspace,
  focus: Focus,
  request: Request,
): Promise<Proposal | undefined> {
  const { action } = request;
  const subject = await subjectOf(work, workspace, focus);
  const instruction = [standardInstruction(focus, request), request.instruction?.trim()].filter(Boolean).join("\n");
  const check = async (text: string): Promise<string | undefined> =>
    damageOf(action, focus, await parse(work, { ...focus, text }));
  const { path, before, text, warning } =
    action === "tests"
      ? await writeTests(work, workspace, focus.path, subject, instruction)
      : { path: focus.path, before: focus.text, ...(await rewrite(work, subject, instruction, { check })) };
  return text === (before ?? "") ? undefined : { title: ACTIONS[action].title, path, before, after: text, warning };
}

function standardInstruction(focus: Focus, { action, problems = [] }: Request): string {
  if (focus.part) return extractInstruction(quote(linesIn(focus.lines, focus.part), focus));
  const isInside = ({ line }: Problem): boolean => encloses(focus.region, { first: line, last: line });
  const known = [problems, focus.errors].map((list) => list.filter(isInside)).find(({ length }) => length > 0);
  return action === "fix" && known ? fixInstruction(known, focus.lines) : ACTIONS[action].instruction;
}

/** What the action was not asked to do. An instruction may well ask for a name that is free, or for an overload. */
function damageOf(action: Action, before: Focus, after: File): string | undefined {
  const hasFewer = after.definitions.length < before.definitions.length;
  const removed = removedDefinitions(before, after);
  if (action === "edit") return hasFewer ? removed : removed && repeatedFunction(before, after);
  if (after.lines.length <= before.lines.length - sizeOf(before.region)) return "This removes all of the code.";
  const dropped = action === "simplify" ? undefined : droppedLines(before, after);
  return removed ?? repeatedFunction(before, after) ?? dropped;
}

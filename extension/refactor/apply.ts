import { isBlank, splitLines } from "../context/text/lines.ts";
import { fenced } from "../text/fence.ts";
import { mergeByModel } from "./apply/by-model.ts";
import { fragmentOf, type Fragment } from "./apply/fragment.ts";
import { locate } from "./apply/locate.ts";
import { mergeDefinitions } from "./apply/merge.ts";
import { hunksOf, patched, type Hunk } from "./apply/patch.ts";
import { isWholeFile } from "./apply/whole-file.ts";
import { droppedLines, removedDefinitions, shortenedFunction } from "./damage.ts";
import { withImports } from "./imports.ts";
import { gistOf, isSame, linesIn, withoutBlankEnds } from "./lines.ts";
import { place } from "./place.ts";
import { dedented, quote } from "./quote.ts";
import { elisionIn } from "./reply/elision.ts";
import { newErrors, warningOf } from "./syntax-check.ts";
import { parse, warned, type File, type LineRange, type Rewritten, type Work } from "./work.ts";

/** A code block of a reply. */
export interface CodeBlock {
  code: string;
  /** What follows the opening fence. */
  info: string;
}

export interface Target {
  name: string;
  /** Undefined if there is no such file yet. */
  text: string | undefined;
  /** VS Code's id. By default it follows the name. */
  language?: string;
  /** The lines that the user has selected in this file, if any text is. */
  selection?: LineRange;
}

/**
 * The file's text with the block in it. The model is asked only if the block's place is not plain. Whatever the result
 * takes away from the file is in its warning.
 */
export async function applyBlock(work: Work, block: CodeBlock, target: Target): Promise<Rewritten> {
  const lines = withoutBlankEnds(splitLines(block.code));
  if (lines.length === 0) throw new Error("The code block is empty, so there is nothing to apply.");
  const file = await parse(work, { ...target, text: target.text ?? "" });
  const patch = hunksOf(lines, block.info, target.name);
  if (!patch) {
    const result = await applyCode(work, lines, file, target.selection);
    return warned(result, await lossWarning(work, file, result.text));
  }
  const result = await applyPatch(work, patch.hunks, file, target.selection);
  return warned(result, patch.hasOtherFiles ? "The diff also changes other files, which this leaves out." : undefined);
}

async function applyCode(work: Work, lines: string[], file: File, selection?: LineRange): Promise<Rewritten> {
  const elision = elisionIn(lines, file.lines);
  if (isBlank(file.text)) {
    return warned(await checked(work, file, [...lines, ""]), incompleteness(elision));
  }
  const fragment = await fragmentOf(work, lines, file);
  const region = locate(fragment, file, selection);
  const meant = region === selection ? selection : undefined;
  const plain = elision === undefined ? placings(lines, fragment, file, meant) : [];
  let flawed: Rewritten | undefined;
  for (const placing of plain) {
    const result = await checked(work, file, placing);
    if (!result.warning) return result;
    flawed ??= result;
  }
  // No other place would mend a block that is broken in itself.
  if (flawed && (!fragment.isSound || !region)) return flawed;

  const instruction = `Make this change to the selected code, and keep all that it leaves out:\n${quote(fragment.lines, file)}`;
  const result = await mergeByModel(work, file, region, instruction, fragment.lines);
  return { ...result, text: withImports(result.text.split("\n"), fragment.imports).join("\n") };
}

/** The file with the block in it, in each way that needs no model. The surest comes first. */
function placings(lines: string[], fragment: Fragment, file: File, selection: LineRange | undefined): string[][] {
  if (isWholeFile(lines, fragment, file)) return [file.text.endsWith("\n") ? [...lines, ""] : lines];
  if (fragment.lines.length === 0) return [withImports(file.lines, fragment.imports)];
  const merged = mergeDefinitions(fragment, file, selection);
  const found = merged ?? (!selection && contains(file.lines, fragment.lines) ? file.lines : undefined);
  // A much shorter block is more likely to show a part of the selection than to replace it.
  const fits = selection && 2 * gistOf(fragment.lines).length >= gistOf(linesIn(file.lines, selection)).length;
  return [...(found ? [withImports(found, fragment.imports)] : []), ...(fits ? [place(lines, file, selection)] : [])];
}

function contains(file: string[], code: string[]): boolean {
  const first = code[0]!.trim();
  return file.some(
    (line, start) => line.trim() === first && isSame(dedented(file.slice(start, start + code.length)), code),
  );
}

async function applyPatch(work: Work, hunks: Hunk[], file: File, selection?: LineRange): Promise<Rewritten> {
  const lines = patched(file.lines, hunks);
  if (lines) return warned(await checked(work, file, lines), incompleteness(elisionIn(lines, file.lines)));
  const region = locate({ lines: hunks.flatMap(({ before }) => before), definitions: [] }, file, selection);
  const diff = hunks.flatMap((hunk) => ["@@", ...hunk.lines]);
  const instruction = `Apply this diff to the selected code:\n${fenced(diff, "diff")}`;
  const wanted = hunks.flatMap(({ after }) => after);
  const result = await mergeByModel(work, file, region, instruction, wanted);
  return warned(result, await lossWarning(work, file, result.text));
}

function incompleteness(elision: string | undefined): string | undefined {
  return elision && `The code is not complete: "${elision}".`;
}

async function checked(work: Work, file: File, lines: string[]): Promise<Rewritten> {
  const text = lines.join("\n");
  return warned({ text }, warningOf(await newErrors(work, file, text)));
}

async function lossWarning(work: Work, file: File, text: string): Promise<string | undefined> {
  const after = await parse(work, { ...file, text });
  return removedDefinitions(file, after) ?? droppedLines(file, after) ?? shortenedFunction(file, after);
}

import { isAbsolute, join } from "node:path";
import { isBlank } from "../../context/text/lines.ts";
import { fenced } from "../../text/fence.ts";
import { partsBelow } from "../../workspace/ignore-rules.ts";
import { rootHolding } from "../../workspace/paths.ts";
import { walk } from "../../workspace/walk.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { withoutBlankEnds } from "../lines.ts";
import { repeatedFunction } from "../damage.ts";
import { neighbours } from "../neighbours.ts";
import { dedented, tagOf } from "../quote.ts";
import { parse, type Rewritten, type Source, type Subject, type Work } from "../work.ts";
import { writeCode } from "../write-code.ts";
import { withTests } from "./add-tests.ts";
import { testPlaceFor } from "./test-place.ts";

/** Conventions show well before this. */
const MOST_FILES = 50_000;
/** Of another test, or of the file that the tests join: half from its top, and half from its end. */
const SAMPLE_CHARACTERS = 1600;

/** Writes tests of the region in `source`, for the file where the repository would have them. */
export async function writeTests(
  work: Work,
  workspace: Workspace,
  source: string,
  subject: Subject,
  instruction: string,
): Promise<Rewritten & { path: string; before: string | undefined }> {
  const { path, sample } = await findPlace(workspace, source, subject, work.signal);
  const before = await workspace.read(path);
  const target = await parse(work, { name: workspace.nameOf(path), text: before ?? "" });
  const isNew = isBlank(target.text);
  const request = isNew ? await askForFile(workspace, target, sample) : askForMore(target, path === source);
  const result = await writeCode(work, subject, {
    request: `${instruction}\n${request}`,
    drafts: [`\`\`\`${tagOf(target)}\n`],
    target,
    place: (code) => (isNew ? [...withoutBlankEnds(dedented(code)), ""] : withTests(code, target)).join("\n"),
    check: async (text) => repeatedFunction(target, await parse(work, { ...target, text }), await parse(work, subject)),
  });
  return { ...result, path, before };
}

async function askForFile(workspace: Workspace, target: Source, sample: string | undefined): Promise<string> {
  const form = `Reply with only the whole of the new file ${target.name}, imports included, in one code block.`;
  const text = sample && (await workspace.read(sample).catch(() => undefined));
  if (!text) return form;
  const name = workspace.nameOf(sample);
  return `Follow the style of ${name}:\n${excerpt({ name, text })}\n${form}`;
}

function askForMore(target: Source, isOwnFile: boolean): string {
  const where = isOwnFile
    ? "the end of this file, in its test module if the language has those."
    : `${target.name}:\n${excerpt(target)}`;
  return `They will be added to ${where}\nReply with only the new tests and the imports that they need, in one code block.`;
}

async function findPlace(
  workspace: Workspace,
  source: string,
  { name }: Source,
  signal: AbortSignal | undefined,
): Promise<{ path: string; sample?: string }> {
  const root = isAbsolute(source) && !name.endsWith(".ipynb") ? rootHolding(workspace.roots, source) : undefined;
  if (root === undefined) {
    throw new Error(`${name} is not a source file of an open folder, so its tests have no place. Save it in one.`);
  }
  const relative = (path: string): string => partsBelow(root, path).join("/");
  const files: string[] = [];
  for await (const path of walk(root)) {
    signal?.throwIfAborted();
    if (files.push(relative(path)) === MOST_FILES) break;
  }
  const { path, sample } = testPlaceFor(relative(source), files);
  return { path: await workspace.resolve(join(root, path)), sample: sample && join(root, sample) };
}

function excerpt(source: Source): string {
  const lines = source.text.split("\n");
  const end = { first: lines.length, last: lines.length };
  return fenced(neighbours(lines, end, [...lines.keys()], SAMPLE_CHARACTERS).above, tagOf(source));
}

import { LIMITS } from "../../context/limits.ts";
import { some } from "../../text/wording.ts";
import { linesOf, readExisting } from "./file.ts";
import { refusal, withNotice, type Material } from "./material.ts";
import { draftPassages, placeOf, type Passage } from "./passage.ts";
import type { Sources } from "./sources.ts";

const MOST_DEFINITIONS = 4;
const MOST_FILES = 20;

/** `name` may be as in "Client.send". */
export async function symbolInFile(sources: Sources, path: string, name: string): Promise<Material> {
  const passages = await passagesOf(sources, path, name);
  if (passages.length > 0) return materialOf(name, passages);
  const file = sources.workspace.nameOf(path);
  return refusal(
    "symbol",
    name,
    `No definition of ${name} was found in ${file}. Name its lines, as in @${file}:10-24.`,
  );
}

/** Undefined if the workspace defines no such thing. */
export async function symbolAnywhere(sources: Sources, name: string): Promise<Material | undefined> {
  const { paths, isComplete } = await sources.context().filesDefining(name.split(".").at(-1)!);
  const found = paths.slice(0, MOST_FILES).map((path) => passagesOf(sources, path, name).catch(() => []));
  const passages = (await Promise.all(found)).flat();
  if (passages.length > 0) return materialOf(name, passages);
  const notice = `If ${name} is a symbol, it has not been indexed yet. Name its file too, as in @src/app.ts#${name}.`;
  return isComplete ? undefined : refusal("symbol", name, notice);
}

async function passagesOf(sources: Sources, path: string, symbol: string): Promise<Passage[]> {
  const text = await readExisting(sources.workspace, path);
  const found = text.length > LIMITS.openCharacters ? [] : await sources.context().definitionsIn(path, text, symbol);
  const name = sources.workspace.nameOf(path);
  return found.map(({ first, last }) => ({ path, name, first, text: linesOf(text, first, last) }));
}

function materialOf(name: string, passages: Passage[]): Material {
  const [sent, others] = [passages.slice(0, MOST_DEFINITIONS), passages.slice(MOST_DEFINITIONS).map(placeOf)];
  const label = `${name} (${sent.length === 1 ? placeOf(sent[0]!) : `${sent.length} definitions`})`;
  const material: Material = { kind: "symbol", label, draft: (characters) => draftPassages(sent, characters) };
  return withNotice(material, others.length > 0 ? `Other definitions were left out: ${some(others)}.` : undefined);
}

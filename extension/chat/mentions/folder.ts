import { some } from "../../text/wording.ts";
import { rootHolding } from "../../workspace/paths.ts";
import { walk } from "../../workspace/walk.ts";
import { type Draft, type Material } from "./material.ts";
import { passageBlock } from "./passage.ts";
import { draftPack } from "./repository.ts";
import type { Sources } from "./sources.ts";

const MOST_WHOLE_FILES = 300;
const TOO_LARGE = "Not all of it fits, so the model got a map of it and the code that bears most on the question.";

/** Its files if they all fit, and else what `@repo` would make of it. */
export function folderMaterial(sources: Sources, folder: string, question: string): Material {
  let whole: Promise<Draft | undefined> | undefined;
  const draft = async (characters: number): Promise<Draft> => {
    // The first draft is the longest that will be asked for.
    const files = await (whole ??= readAll(sources, folder, characters));
    if (files && files.text.length <= characters) return files;
    const packed = await draftPack(sources, { question, characters, folder });
    return packed.text === "" ? packed : { ...packed, notice: TOO_LARGE };
  };
  return { kind: "folder", label: `${sources.workspace.nameOf(folder)}/`, draft };
}

/** Undefined as soon as it is clear that they do not fit. */
async function readAll({ workspace }: Sources, folder: string, characters: number): Promise<Draft | undefined> {
  const [blocks, paths, unread]: [string[], string[], string[]] = [[], [], []];
  for await (const path of walk(rootHolding(workspace.roots, folder) ?? folder, folder)) {
    const name = workspace.nameOf(path);
    const text = await workspace.read(path).catch(() => undefined);
    characters -= text?.length ?? 0;
    if (characters < 0 || paths.length + unread.length >= MOST_WHOLE_FILES) return undefined;
    if (text === undefined) unread.push(name);
    else {
      blocks.push(passageBlock({ path, name, text }));
      paths.push(path);
    }
  }
  if (blocks.length === 0) {
    return { text: "", notice: "It has no text to send. Secrets, ignored files, packages and links are left out." };
  }
  const notice = unread.length > 0 ? `Left out, being binary, too large or unreadable: ${some(unread)}.` : undefined;
  return { text: blocks.join("\n\n"), paths, notice };
}

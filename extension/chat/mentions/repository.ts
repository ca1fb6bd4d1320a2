import type { Pack, PackQuery } from "../../context/repository/repository.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { block, oneLine } from "./block.ts";
import type { Draft, Material } from "./material.ts";
import { passageBlock } from "./passage.ts";
import type { Sources } from "./sources.ts";
import { KEYWORDS } from "./syntax.ts";

/** The rest is the map's. */
const CODE_SHARE = 0.8;
/** What a pack's own count of characters leaves out. */
const MAP_HEADING = 150;
const KEYWORD_MENTIONS = new RegExp(`@(${KEYWORDS.join("|")})\\b`, "g");

export function repoMaterial(sources: Sources, question: string): Material {
  const draft = (characters: number): Promise<Draft> => draftPack(sources, { question, characters });
  return { kind: "repo", label: "repo", draft };
}

export async function draftPack(sources: Sources, query: Omit<PackQuery, "codeShare">): Promise<Draft> {
  const { workspace } = sources;
  if (workspace.roots.length === 0) return { text: "", notice: "No folder is open. Open one, and ask again." };
  const characters = query.characters - MAP_HEADING;
  const question = query.question.replace(KEYWORD_MENTIONS, "");
  const pack = await sources.context().pack({ ...query, question, characters, codeShare: CODE_SHARE });
  if (!pack)
    return { text: "", notice: "The index has failed, and Galerne's log says why. Mention the files instead." };
  if (pack.files === 0) return { text: "", notice: "There is no text file here that Galerne may read." };

  const excerpts = pack.excerpts.map(({ owner, ...excerpt }) =>
    passageBlock({ ...excerpt, name: workspace.nameOf(excerpt.path), remark: owner && `in ${owner}` }),
  );
  const subject = query.folder === undefined ? "the repository" : `${workspace.nameOf(query.folder)}/`;
  const map = pack.map.length > 0 ? [mapBlock(workspace, pack, subject)] : [];
  const paths = [...new Set([...pack.map, ...pack.excerpts].map(({ path }) => path))];
  return { text: [...map, ...excerpts].join("\n\n"), paths };
}

/** A pack's map as a model reads it. */
function mapBlock(workspace: Workspace, { files, folders, map }: Pack, subject: string): string {
  const nameOf = (path: string): string => oneLine(workspace.nameOf(path));
  const lines = map.flatMap(({ path, signatures }) => [
    nameOf(path),
    ...signatures.map(({ line, depth, text }) => `${"  ".repeat(depth + 1)}${line + 1}: ${text}`),
  ]);
  const counts = folders.map(({ path, files }) => `${nameOf(path)}/ (${files})`);
  if (counts.length > 0) lines.unshift(`Folders (files): ${counts.join(", ")}`, "");
  return block(
    `Map of ${subject}: ${map.length} of its ${files} files, with chosen definitions by line`,
    "",
    lines.join("\n"),
  );
}

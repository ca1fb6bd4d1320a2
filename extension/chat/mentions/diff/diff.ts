import { fairShares } from "../../../text/budget.ts";
import { counted, sentences, some } from "../../../text/wording.ts";
import { block, clip } from "../block.ts";
import { refusal, withNotice, type Draft, type Material } from "../material.ts";
import type { Sources } from "../sources.ts";
import { MOST_FILES, patchesIn, type Patch } from "./patches.ts";

const HEADINGS: Record<Patch["stage"], string> = {
  staged: "Git diff: staged changes",
  unstaged: "Git diff: changes that are not staged",
  untracked: "Git diff: new files that are not staged",
};
const HEADING_CHARACTERS = 55;
const CUT = "(cut short)\n";
/** Less of a patch than this tells nothing, so it is better to send fewer. */
const LEAST_CHARACTERS = 300;

export async function diffMaterial({ workspace, editor }: Sources): Promise<Material> {
  const refuse = (notice: string): Material => refusal("diff", "diff", notice);
  if (editor && !editor.isTrusted())
    return refuse("Git is not run in Restricted Mode. Trust the workspace to use @diff.");
  const unsaved = editor?.unsavedFiles() ?? [];
  const found = await Promise.all(workspace.roots.map((root) => patchesIn(workspace, root, unsaved)));
  const repositories = found.filter((patches) => patches !== undefined);
  if (repositories.length === 0) return refuse("The workspace is not in a git repository.");

  // One root may lie inside another.
  const all = repositories.flatMap(({ patches }) => patches);
  const patches = [...new Map(all.map((patch) => [`${patch.stage} ${patch.paths[0]}`, patch])).values()];
  const withheld = [...new Set(repositories.flatMap(({ withheld }) => withheld))];
  const surplus = repositories.reduce((sum, { surplus }) => sum + surplus, 0);
  const notice = sentences(
    withheld.length > 0 && `Left out, being secret, ignored or outside the workspace: ${some(withheld)}.`,
    surplus > 0 && `${surplus} more files were left out, as a diff stops at ${MOST_FILES}.`,
  );
  if (patches.length === 0)
    return refuse(notice ?? "No text has changed since the last commit, links and submodules aside.");
  const files = new Set(patches.map(({ paths }) => paths[0])).size;
  const label = `diff (${counted(files, "file")})`;
  return withNotice({ kind: "diff", label, draft: (characters) => draftDiff(patches, characters) }, notice);
}

/** The files share the room as mentions share the budget, so that a lock file cannot crowd out the rest. */
function draftDiff(all: Patch[], characters: number): Draft {
  const room = characters - HEADING_CHARACTERS * new Set(all.map(({ stage }) => stage)).size;
  let left = room;
  const patches = all.filter(({ text }) => (left -= Math.min(text.length, LEAST_CHARACTERS)) >= 0);
  const shares = fairShares(
    patches.map(({ text }) => text.length),
    room,
  );
  const sent = patches.map((patch, index) =>
    patch.text.length <= shares[index]!
      ? patch
      : { ...patch, text: clip(patch.text, shares[index]! - CUT.length).replace(/\n?$/, `\n${CUT}`) },
  );
  const blocks = Object.entries(HEADINGS).flatMap(([stage, heading]) => {
    const texts = sent.filter((patch) => patch.stage === stage).map(({ text }) => text);
    return texts.length > 0 ? [block(heading, "diff", texts.join(""))] : [];
  });
  const [cut, missing] = [sent.filter((patch, index) => patch !== patches[index]).length, all.length - sent.length];
  const notice = sentences(
    cut > 0 && `To fit, ${cut} of its ${all.length} patches were cut short.`,
    missing > 0 && sent.length > 0 && `There was no room for ${missing} of them.`,
  );
  return { text: blocks.join("\n\n"), paths: [...new Set(sent.flatMap(({ paths }) => paths))], notice };
}

import { createPatch } from "diff";
import { randomUUID } from "node:crypto";
import type { Proposal, Verdict } from "../workspace/review.ts";
import type { Note } from "./history/records.ts";
import type { Turn } from "./history/transcript.ts";
import { block, clip, oneLine } from "./mentions/block.ts";
import { alteredProposal } from "./prompt/wording.ts";

const MOST_CHARACTERS = 4000;
const DIFF = { context: 2, timeout: 500 };

/** What the model is to be told, if the user altered the code of `turn` before accepting it into the file `name`. */
export function noteOnAlteration(turn: Turn, name: string, proposal: Proposal, verdict: Verdict): Note | undefined {
  if (!verdict.isAccepted || verdict.text === proposal.after) return undefined;
  const patch = createPatch(name, proposal.after ?? "", verdict.text, undefined, undefined, DIFF);
  const hunks = patch?.slice(patch.indexOf("\n@@") + 1) ?? "";
  const diff = clip(hunks, MOST_CHARACTERS);
  const text = block(alteredProposal(name, diff !== "" && diff === hunks), "diff", diff);
  const label = `Your changes to ${oneLine(name)}`;
  return { type: "note", turn: turn.id, id: randomUUID(), label, text, paths: [proposal.path] };
}

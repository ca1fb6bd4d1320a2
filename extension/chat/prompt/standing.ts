import { createHash } from "node:crypto";
import type { Instructions } from "../../workspace/instructions.ts";
import type { Prompt } from "../history/records.ts";
import type { Turn } from "../history/transcript.ts";
import type { Attachment } from "../mentions/mention.ts";
import { INSTRUCTIONS_REPLACED, INSTRUCTIONS_WITHDRAWN, SAFETY_ADDED, SAFETY_WITHDRAWN } from "./wording.ts";

/** What holds for the whole conversation, as things stand now. */
export interface Standing {
  isSafe: boolean;
  instructions: Instructions;
}

export interface News {
  attachments: Omit<Attachment, "tokens">[];
  told: Prompt["told"];
}

/**
 * How `standing` differs from what the model has heard in `system` and the `seen` turns. That goes with the next
 * question, since a change to the system prompt would have the whole conversation computed again.
 */
export function changesTo(standing: Standing, system: Prompt["system"], seen: readonly Turn[]): News {
  const last = <Key extends keyof Prompt["told"]>(key: Key): Prompt["told"][Key] | undefined =>
    seen.findLast(({ prompt }) => prompt?.told[key] !== undefined)?.prompt?.told[key];
  const news: News = { attachments: [], told: {} };

  const { isSafe, instructions } = standing;
  if (isSafe !== (last("isSafe") ?? system.isSafe)) {
    const [label, text] = isSafe ? ["Safety prompt on", SAFETY_ADDED] : ["Safety prompt off", SAFETY_WITHDRAWN];
    news.attachments.push({ kind: "instructions", label, text, paths: [] });
    news.told.isSafe = isSafe;
  }

  const [heard, digest] = [last("instructions") ?? "", digestOf(instructions.text)];
  // One that cannot be read is shown with the first question, to say why.
  if (digest !== heard || (seen.length === 0 && instructions.notice !== undefined)) {
    const preface = heard === "" ? "" : digest === "" ? INSTRUCTIONS_WITHDRAWN : `${INSTRUCTIONS_REPLACED}\n\n`;
    news.attachments.push({
      ...instructions,
      kind: "instructions",
      label: "AGENTS.md",
      text: preface + instructions.text,
    });
    news.told.instructions = digest;
  }
  return news;
}

/** The notes on `turns` that none of the `answered` ones has passed on. */
export function unheardNotes(turns: readonly Turn[], answered: readonly Turn[]): News {
  const heard = new Set(answered.flatMap(({ prompt }) => prompt?.told.notes ?? []));
  const notes = turns.flatMap(({ notes }) => [...notes.values()]).filter(({ id }) => !heard.has(id));
  return {
    attachments: notes.map(({ label, text, paths }) => ({ kind: "note", label, text, paths })),
    told: notes.length > 0 ? { notes: notes.map(({ id }) => id) } : {},
  };
}

function digestOf(text: string): string {
  return text === "" ? "" : createHash("sha256").update(text).digest("hex").slice(0, 16);
}

import { sentences } from "../../text/wording.ts";
import type { Attachment, MentionKind } from "./mention.ts";

export type Draft = Pick<Attachment, "text" | "notice"> & Partial<Pick<Attachment, "paths">>;

/** What a mention stands for, before it is known how much of it fits. */
export interface Material {
  kind: MentionKind;
  label: string;
  /** The most useful text of about this length or less. The notice tells what is missing from it. */
  draft(characters: number): Draft | Promise<Draft>;
}

/** A mention that sends nothing, and why. */
export function refusal(kind: MentionKind, label: string, notice: string): Material {
  return { kind, label, draft: () => ({ text: "", notice }) };
}

export function withNotice(material: Material, notice: string | undefined): Material {
  const draft = async (characters: number): Promise<Draft> => {
    const inner = await material.draft(characters);
    return { ...inner, notice: inner.text === "" && !inner.notice ? undefined : sentences(notice, inner.notice) };
  };
  return notice ? { ...material, draft } : material;
}

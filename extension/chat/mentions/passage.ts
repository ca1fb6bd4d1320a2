import { isAbsolute } from "node:path";
import { fairShares } from "../../text/budget.ts";
import { sentences } from "../../text/wording.ts";
import { block, clip, countLines, languageTag, span } from "./block.ts";
import { type Draft } from "./material.ts";

/** Consecutive text from one file. */
export interface Passage {
  path: string;
  /** As the workspace names the file. */
  name: string;
  text: string;
  /** Its first line, from 0. Undefined for a whole file. */
  first?: number;
  /** What the heading says of it, as in "selected". */
  remark?: string;
}

/** As in "src/app.ts:10-24". */
export function placeOf({ name, text, first }: Passage): string {
  return first === undefined ? name : `${name}:${span(first, countLines(text))}`;
}

export function passageBlock(passage: Passage): string {
  const remark = passage.remark ? ` (${passage.remark})` : "";
  return block(`File ${placeOf(passage)}${remark}`, languageTag(passage.name), passage.text);
}

/** As much of its start as fits. The model too is told that there is more. */
export function draftPassage(passage: Passage, characters: number): Draft {
  const paths = [passage.path].filter(isAbsolute);
  const whole = passage.text.length <= characters ? passageBlock(passage) : undefined;
  if (whole !== undefined && whole.length <= characters) return { text: whole, paths };

  const remark = [passage.remark, "cut short"].filter(Boolean).join(", ");
  const start = { ...passage, first: passage.first ?? 0, remark };
  const text = clip(passage.text, characters - passageBlock({ ...start, text: "" }).length);
  if (text === "") return { text };
  const sent = text.endsWith("\n")
    ? `${countLines(text)} of ${countLines(passage.text)} lines`
    : `${text.length} of ${passage.text.length} characters`;
  return { text: passageBlock({ ...start, text }), paths, notice: `Only the first ${sent} fit.` };
}

export function draftPassages(passages: Passage[], characters: number): Draft {
  const needs = passages.map((passage) => passageBlock(passage).length);
  const shares = fairShares(needs, characters - 2 * (passages.length - 1));
  const drafts = passages.map((passage, index) => draftPassage(passage, shares[index]!));
  const sent = drafts.filter(({ text }) => text !== "");
  const isPartial = sent.length > 0 && sent.length < drafts.length;
  return {
    text: sent.map(({ text }) => text).join("\n\n"),
    paths: [...new Set(sent.flatMap(({ paths = [] }) => paths))],
    notice: sentences(...sent.map(({ notice }) => notice), isPartial && `Only ${sent.length} of them fit.`),
  };
}

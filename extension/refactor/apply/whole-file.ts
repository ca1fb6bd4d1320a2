import { range } from "../../context/text/lines.ts";
import { lost } from "../definitions.ts";
import { gistOf } from "../lines.ts";
import type { File } from "../work.ts";
import type { Fragment } from "./fragment.ts";

/** The share of a file's lines that a block must have, if it is to count as the file by its ends alone. */
const MOSTLY = 0.75;

/** Whether the block `lines` is a new version of all of `file`. */
export function isWholeFile(lines: string[], fragment: Fragment, file: File): boolean {
  if (fragment.isMember || lost(file.definitions, fragment.definitions).length > 0) return false;
  const [block, old] = [gistOf(lines), gistOf(file.lines)];
  const present = new Set(block);
  const defined = new Set(file.definitions.flatMap(({ line, last }) => range(line, last)));
  if (gistOf(file.lines.filter((_, line) => !defined.has(line))).every((line) => present.has(line))) return true;

  const kept = old.filter((line) => present.has(line)).length;
  const [isTopThere, isEndThere] = [present.has(old[0]!), block.at(-1) === old.at(-1)];
  if (kept >= MOSTLY * old.length) return isTopThere && (isEndThere || block.length >= old.length);
  // With every definition there, and both ends, what differs has been edited and not left out.
  return file.definitions.length > 0 && isTopThere && isEndThere && block.length >= MOSTLY * old.length;
}

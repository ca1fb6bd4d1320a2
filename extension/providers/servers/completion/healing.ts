import type { Hole } from "../../../../engine/service/protocol.ts";

const MAX_OWED = 32;
/** Places at which every known tokenizer starts a token: after a word, and before a run of spaces. */
const SEAM = /(?<=[\p{L}\p{N}])(?=[^\p{L}\p{N}\p{M}])|(?<=\S)(?= )/gu;

/**
 * Token healing without a vocabulary. The prompt is cut back to where a token surely starts, and the model owes the
 * rest. `isJoined` tells whether the typed text continues the prefix, rather than following a marker.
 */
export function heal(hole: Hole, isJoined: boolean): { hole: Hole; owed: string } {
  const text = isJoined ? hole.prefix + hole.typed : hole.typed;
  const tail = text.slice(-MAX_OWED);
  const seam = [...tail.matchAll(SEAM)].at(-1)?.index ?? (tail === text && !isJoined ? 0 : tail.length);
  const owed = tail.slice(seam);
  const fromPrefix = Math.max(0, owed.length - hole.typed.length);
  const prefix = hole.prefix.slice(0, hole.prefix.length - fromPrefix);
  return { hole: { ...hole, prefix, typed: hole.typed.slice(0, hole.typed.length + fromPrefix - owed.length) }, owed };
}

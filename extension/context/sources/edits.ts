import type { Candidate, Scene } from "./candidate.ts";
import { windowAround } from "./window.ts";

const MOST_PLACES = 3;

/** The places last edited, which the next edit often mirrors. */
export function edits({ document, library, shown }: Scene): Candidate[] {
  return [...new Set([document, ...library.tabs()])]
    .flatMap((file) => file.edited.map((place) => ({ file, ...place })))
    .filter(({ file, line }) => file !== document || line < shown.first || line > shown.last)
    .sort((a, b) => b.time - a.time)
    .slice(0, MOST_PLACES)
    .map(({ file, line }) => windowAround(file, line, 2, 1));
}

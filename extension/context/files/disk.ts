import { lstatSync, readFileSync, type Stats } from "node:fs";
import { LIMITS } from "../limits.ts";
import { isMachineMade, splitLines } from "../text/lines.ts";

export type Unreadable = "gone" | "large" | "binary" | "minified";

function statsOf(path: string): Stats | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

const stampFrom = ({ ino, size, ctimeMs, mtimeMs }: Stats): string => [ino, size, ctimeMs, mtimeMs].join();

/** Differs after any change to the file. Undefined for all but a plain file, so also for a link. */
export function stampOf(path: string): string | undefined {
  const stats = statsOf(path);
  return stats && stampFrom(stats);
}

export function readLines(path: string): { stamp: string; lines: string[] } | Unreadable {
  const stats = statsOf(path);
  if (!stats) return "gone";
  if (stats.size > LIMITS.fileBytes) return "large";
  try {
    const bytes = readFileSync(path);
    const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
    if (!isUtf16 && bytes.includes(0)) return "binary";
    const lines = splitLines(bytes.toString(isUtf16 ? "utf16le" : "utf8"));
    return isMachineMade(lines) ? "minified" : { stamp: stampFrom(stats), lines };
  } catch {
    return "gone";
  }
}

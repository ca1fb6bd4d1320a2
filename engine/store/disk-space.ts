import { statfs } from "node:fs/promises";
import prettyBytes from "pretty-bytes";
import { MAKE_ROOM } from "../explain.ts";

/** Refuses before a long write that would fill the user's disk and then fail. */
export async function requireSpace(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  const free = bavail * bsize;
  // Some network file systems report no size at all.
  if (blocks === 0 || bytes <= free) return;
  const shortage = `it needs ${prettyBytes(bytes)}, and ${prettyBytes(free)} is free`;
  throw Object.assign(new Error(`the disk is too full: ${shortage}. ${MAKE_ROOM}`), { code: "ERR_DISK_TOO_FULL" });
}

import { lstat } from "node:fs/promises";
import type { Place } from "../place.ts";
import { textOf } from "../text/encoding.ts";
import { rewrite } from "../text/rewrite.ts";
import type { Change, StoredFile } from "../workspace.ts";
import { checkWritable, type DiskFile } from "./disk-file.ts";

/** One file's part in a transaction. */
export interface Write {
  place: Place;
  from: DiskFile | undefined;
  to: StoredFile | undefined;
}

/** Works out the bytes that `change` leads to, from the file as it is now. Rejects if they cannot be written safely. */
export async function planWrite(place: Place, from: DiskFile | undefined, { after, stored }: Change): Promise<Write> {
  const { path, name } = place;
  if (from) await checkWritable(place, from);
  if (from && from.stats.nlink > 1) {
    throw new Error(`${name} has other hard links, which a safe write would cut off. Put a copy in its place first.`);
  }
  if (after === undefined) {
    if ((await lstat(path)).isSymbolicLink()) throw new Error(`${name} is a link, which Galerne does not delete.`);
    return { place, from, to: undefined };
  }
  const isAsLeft = from ? stored?.before?.bytes.equals(from.bytes) : !stored?.before;
  const known = isAsLeft && stored?.after && textOf(stored.after.bytes) === after ? stored.after : undefined;
  const bytes = known?.bytes ?? rewrite(name, from?.bytes ?? Buffer.alloc(0), after);
  return { place, from, to: { bytes, mode: from?.mode ?? known?.mode } };
}

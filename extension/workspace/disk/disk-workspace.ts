import { resolve } from "node:path";
import { GuardedWorkspace, type Edit } from "../guarded-workspace.ts";
import type { Place } from "../place.ts";
import type { Change } from "../workspace.ts";
import { readDiskFile, type DiskFile } from "./disk-file.ts";
import { transact } from "./transaction.ts";
import { planWrite } from "./write.ts";

/** The files under some folders, as the disk has them. */
export class DiskWorkspace extends GuardedWorkspace<DiskFile | undefined> {
  readonly roots: readonly string[];

  constructor(roots: readonly string[]) {
    super();
    this.roots = [...new Set(roots.map((root) => resolve(root)))];
  }

  protected load(place: Place): Promise<DiskFile | undefined> {
    return readDiskFile(place);
  }

  protected commit(edits: Edit<DiskFile | undefined>[]): Promise<Map<string, Change["stored"]>> {
    return writeToDisk(edits);
  }
}

/** Makes `edits` and then runs `finish`, or else leaves every file as it was. Gives what it wrote, by path. */
export async function writeToDisk(
  edits: Edit<DiskFile | undefined>[],
  finish?: () => Promise<void>,
): Promise<Map<string, Change["stored"]>> {
  const writes = await Promise.all(edits.map(({ place, file, change }) => planWrite(place, file, change)));
  await transact(writes, finish);
  return new Map(
    writes.map(({ place, from, to }) => [
      place.path,
      { before: from && { bytes: from.bytes, mode: from.mode }, after: to },
    ]),
  );
}

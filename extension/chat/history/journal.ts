import { constants } from "node:fs";
import { access, open } from "node:fs/promises";
import { lineOf, recordOf, type ChatRecord } from "./records.ts";

const LINE_FEED = 0x0a;

/** A file of records that only grows, and that several processes may add to at once without a lock. */
export class Journal {
  private offset: number = 0;

  constructor(readonly path: string) {}

  exists(): Promise<boolean> {
    return access(this.path).then(
      () => true,
      () => false,
    );
  }

  /** The records that have been added since the last call, by anyone. */
  async read(): Promise<ChatRecord[]> {
    await using file = await open(this.path, "r");
    const buffer = Buffer.allocUnsafe(Math.max(0, (await file.stat()).size - this.offset));
    const { bytesRead } = await file.read(buffer, 0, buffer.length, this.offset);
    // What follows the last line feed may still be on its way.
    const end = buffer.subarray(0, bytesRead).lastIndexOf(LINE_FEED) + 1;
    const records = recordsIn(buffer.toString("utf8", 0, end));
    this.offset += end;
    return records;
  }

  /** Rejects if the file is gone, unless it `mayCreate` it. */
  async append(record: ChatRecord, mayCreate: boolean): Promise<void> {
    // The first line feed ends whatever a killed writer left unfinished.
    const bytes = Buffer.from(`\n${lineOf(record)}\n`);
    const flags = constants.O_WRONLY | constants.O_APPEND | (mayCreate ? constants.O_CREAT : 0);
    await using file = await open(this.path, flags, 0o600);
    // One write, which the system keeps apart from others'. `appendFile` would split a long record.
    const { bytesWritten } = await file.write(bytes);
    if (bytesWritten < bytes.length) throw Object.assign(new Error("the write fell short"), { code: "ENOSPC" });
  }
}

export function recordsIn(text: string): ChatRecord[] {
  return text.split("\n").flatMap((line) => (line === "" ? [] : (recordOf(line) ?? [])));
}

export function isMissing(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "ENOENT";
}

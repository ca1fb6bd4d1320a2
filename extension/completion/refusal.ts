import { isAbsolute } from "node:path";
import { whyExcluded } from "../workspace/exclusion.ts";
import type { Cursor } from "./cursor.ts";

const MAX_LINE_LENGTH = 2000;
/** The editor makes a new completer when it sees an ignore file change. This is for the changes that it misses. */
const VERDICT_HOLDS_MS = 10_000;

/** Tells why the model is not to be asked about a cursor at all, if it is not. */
export class Refusals {
  private last?: { path: string; root?: string; at: number; reason: Promise<string | undefined> };

  /** Keystrokes in one file share a look at the disk, which would otherwise be most of what each costs. */
  async why({ path, root, lines, line }: Cursor): Promise<string | undefined> {
    const text = lines.at(line)!;
    if (text.length > MAX_LINE_LENGTH) return `the line is longer than ${MAX_LINE_LENGTH} characters`;
    if (text.includes("\0")) return "the file is binary";
    if (!isAbsolute(path)) return undefined;
    if (this.last?.path !== path || this.last.root !== root || performance.now() - this.last.at > VERDICT_HOLDS_MS) {
      this.last = { path, root, at: performance.now(), reason: whyExcluded(path, root) };
    }
    return this.last.reason;
  }

  whyNow(cursor: Cursor): Promise<string | undefined> {
    this.last = undefined;
    return this.why(cursor);
  }
}

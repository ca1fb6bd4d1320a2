import { checkSize } from "./disk/disk-file.ts";
import { withLf } from "./text/lines.ts";
import { merge } from "./text/merge.ts";
import { Collision, type Change } from "./workspace.ts";

/** `change` as it applies to the file `name`, which now holds `current`. */
export function rebase(name: string, change: Change, current: string | undefined): Change {
  const [before, after] = [change.before && withLf(change.before), change.after && withLf(change.after)];
  if (after !== undefined) checkText(name, after);
  const unmerged = { ...change, before: current, after };
  if (current === before || current === after) return unmerged;
  if (before === after) return { ...unmerged, after: current };

  if (before === undefined) throw new Collision(`${name} exists already. Edit it, or choose another name.`);
  if (current === undefined) throw new Collision(`${name} has been deleted or moved since it was read.`);
  if (after === undefined) throw new Collision(`${name} has changed since it was read, so it was not deleted.`);
  const { text, collidesAt } = merge(before, current, after);
  if (collidesAt === undefined) return { ...unmerged, after: text };
  const where = `near line ${collidesAt + 1}, where the edit changes it too`;
  throw new Collision(`${name} has changed ${where}. Make the edit again from its present text.`);
}

function checkText(name: string, text: string): void {
  checkSize(name, Buffer.byteLength(text));
  if (text.includes("\0") || !text.isWellFormed()) {
    throw new Error(`The new text of ${name} has a NUL or half of a character, so it is not text.`);
  }
}

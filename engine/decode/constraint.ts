import { toBytes, type Bytes } from "../text/vocabulary.ts";
import type { Rows, TokenTable } from "./token-table.ts";

/** The bytes that may follow a name: ASCII other than letters, digits and the underscore. */
const SEPARATORS = [
  [0x00, 0x2f],
  [0x3a, 0x40],
  [0x5b, 0x5e],
  [0x60, 0x60],
  [0x7b, 0x7f],
] as const;

function isSeparator(byte: number): boolean {
  return SEPARATORS.some(([low, high]) => byte >= low && byte <= high);
}

/** What the output must go on with: the bytes that healing took off the prompt, and then perhaps one of some names. */
export class Constraint {
  static of(table: TokenTable, owed: Bytes, names: readonly string[] = []): Constraint {
    // Some vocabularies lack a few control bytes, and a name with one would lead where no token is allowed.
    const hasToken = (byte: Bytes): boolean => table.tokens(table.startingWith(byte)).length > 0;
    const spelled = names.flatMap((name) => {
      if (/^[ -~]*$/.test(name)) return owed + name;
      return [...toBytes(name)].every(hasToken) ? owed + toBytes(name) : [];
    });
    return spelled.length > 0 ? new Constraint(table, spelled.sort(), true) : new Constraint(table, [owed], false);
  }

  private constructor(
    private readonly table: TokenTable,
    /** Sorted. */
    private readonly alternatives: readonly Bytes[],
    /** Whether a separator or the end of the text must follow. */
    private readonly named: boolean,
  ) {}

  /** The bytes that come next whichever alternative is taken. */
  get forced(): Bytes {
    const [first, last] = [this.alternatives[0]!, this.alternatives.at(-1)!];
    let length = 0;
    while (length < first.length && first[length] === last[length]) length++;
    return first.slice(0, length);
  }

  /** What remains once `bytes` are written, or undefined if they may not be. */
  after(bytes: Bytes): Constraint | undefined {
    const { table, alternatives, named } = this;
    const meets = (each: Bytes): boolean =>
      bytes.startsWith(each) && (!named || isSeparator(bytes.charCodeAt(each.length)));
    if (alternatives.some(meets)) return new Constraint(table, [""], false);
    const rests = alternatives.filter((each) => each.startsWith(bytes)).map((each) => each.slice(bytes.length));
    return rests.length > 0 ? new Constraint(table, rests, named) : undefined;
  }

  /** The tokens that may come next, each once, or undefined if any may. */
  mask(): Uint32Array | undefined {
    const mayEnd = this.alternatives[0] === "";
    if (mayEnd && !this.named) return undefined;

    const parts = mayEnd ? [this.table.ends] : [];
    this.collect(parts, this.table.all, 0, 0, this.alternatives.length);
    const mask = new Uint32Array(parts.reduce((sum, { length }) => sum + length, 0));
    let filled = 0;
    for (const part of parts) {
      mask.set(part, filled);
      filled += part.length;
    }
    return mask;
  }

  /** Walks the tokens in `rows` and the alternatives from `from` to `to` together. All share their first `depth` bytes. */
  private collect(parts: Uint32Array[], rows: Rows, depth: number, from: number, to: number): void {
    const { table, alternatives } = this;
    const add = (found: Rows): void => void (found.start < found.end && parts.push(table.tokens(found)));
    const complete = alternatives[from]!.length === depth;
    if (complete && !this.named) return add(rows);

    add(table.ending(rows, depth));
    if (complete) for (const [low, high] of SEPARATORS) add(table.narrow(rows, depth, low, high));
    for (let next = from; from < to; from = next) {
      const byte = alternatives[from]!.charCodeAt(depth);
      do next++;
      while (next < to && alternatives[next]!.charCodeAt(depth) === byte);
      if (Number.isNaN(byte) || (complete && isSeparator(byte))) continue;
      const narrowed = table.narrow(rows, depth, byte);
      if (narrowed.start < narrowed.end) this.collect(parts, narrowed, depth + 1, from, next);
    }
  }
}

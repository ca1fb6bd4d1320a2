import { toBytes, type Bytes } from "../text/vocabulary.ts";
import type { Acceptance, Evidence } from "./acceptance.ts";
import type { Constraint } from "./constraint.ts";
import { BREAK, LONGEST_MATCH, TextIndex, type Match } from "./text-index.ts";
import type { TokenTable } from "./token-table.ts";

/** Encoding is the dearest part of a guess. Only a copy that is under way is worth all that one step can verify. */
const BYTES_GUESSED = { doubtful: 24, usually: 128, copying: 384 };
/** A guess that starts with a lower chance is seldom run, and never far. */
const DOUBTFUL = 0.4;
/** A lookup sees only the last bytes, so a match of this length is taken to reach back as far as the streak does. */
const LONG_MATCH = LONGEST_MATCH / 2;

export interface Guess extends Evidence {
  token: number;
  /** That it is right, if the guesses before it are. */
  chance: number;
  /** What holds for the token after it. */
  constraint: Constraint;
}

export interface DraftSources {
  /** The client's, the likeliest first. */
  drafts: readonly string[];
  prompt: TextIndex;
  /** The text that the output continues, healed bytes included. */
  before: Bytes;
  /** The tokens that followed this prompt when the sequence was last used. */
  held: readonly number[];
}

/** Guesses how one job's output goes on. It matches bytes, not tokens, so a half-typed word finds its match too. */
export class Drafter {
  private readonly drafts?: TextIndex;
  private readonly prompt: TextIndex;
  private tail: Bytes;
  private held: readonly number[];
  /** The start of the first draft, until the output has begun. */
  private opening: Bytes;
  /** The bytes since the last wrong guess. The longer a copy has gone on, the likelier it is to go on. */
  private streak: number = 0;

  constructor(
    private readonly table: TokenTable,
    private readonly acceptance: Acceptance,
    { drafts, prompt, before, held }: DraftSources,
    private readonly oneLine: boolean,
  ) {
    this.prompt = prompt;
    this.tail = before;
    this.held = held;
    this.opening = toBytes(drafts[0]?.slice(0, BYTES_GUESSED.usually) ?? "");
    if (drafts.length === 0) return;
    this.drafts = new TextIndex();
    // Of equal matches the latest wins.
    this.drafts.append(drafts.map(toBytes).reverse().join(BREAK));
  }

  /** Takes note of a token of the output, and of the bytes in it that were not owed. */
  advance(token: number, fresh: Bytes, guess?: Guess): void {
    if (guess) this.acceptance.record(guess, guess.token === token);
    this.streak = guess && guess.token !== token ? 0 : this.streak + fresh.length;
    this.held = this.held[0] === token ? this.held.slice(1) : [];
    this.tail = (this.tail + fresh).slice(-LONGEST_MATCH);
    this.prompt.append(fresh);
    if (fresh !== "") this.opening = "";
  }

  /** At most `limit` tokens that `constraint` allows. The first `owed` of the bytes to come are healed ones. */
  guess(constraint: Constraint, owed: number, limit: number): Guess[] {
    const guesses: Guess[] = [];
    let written = "";
    const add = (token: number, evidenceAt: (start: number, end: number) => Evidence): boolean => {
      const bytes = this.table.bytes(token);
      const next = bytes && guesses.length < limit && constraint.after(bytes);
      // Nothing is predicted after the token that ends the line, so it need not be run.
      if (!next || (this.oneLine && /[\r\n]/.test((written + bytes).slice(owed)))) return false;
      const evidence = evidenceAt(written.length, written.length + bytes.length);
      guesses.push({ ...evidence, token, chance: this.acceptance.chance(evidence), constraint: next });
      [written, constraint] = [written + bytes, next];
      return true;
    };

    this.held.every((token) => add(token, (_, end) => ({ source: end <= owed ? "rewritten" : "held", matched: 0 })));

    const { forced } = constraint;
    const known = written + forced;
    const wanted = this.streak < LONG_MATCH ? BYTES_GUESSED.usually : BYTES_GUESSED.copying;
    const found = this.lookUp(known.slice(owed), constraint.after(forced)!, wanted);
    const length = found && this.acceptance.chance(found) < DOUBTFUL ? BYTES_GUESSED.doubtful : wanted;
    const continuation = found?.continuation.slice(0, length) ?? "";
    const useful = this.oneLine ? continuation.replace(/([\r\n]\s*\S)[^]*/, "$1") : continuation;
    const text = Buffer.from(forced + useful, "latin1").toString();
    const tokens = this.table.tokenizer.encode(text, { continuation: true });
    // Where the text was cut off, its last tokens may be parts of one.
    tokens.slice(0, useful.length === length ? Math.max(1, tokens.length - 2) : undefined).every((token) =>
      add(token, (start, end) => {
        if (!found || end <= known.length) return { source: known.length > owed ? "name" : "owed", matched: 0 };
        return { source: found.source, matched: found.matched + Math.max(0, start - known.length) };
      }),
    );
    return guesses;
  }

  /** The likeliest continuation of the output and `more` among those that `constraint` allows. */
  private lookUp(
    more: Bytes,
    constraint: Constraint,
    wanted: number,
  ): (Evidence & { continuation: Bytes }) | undefined {
    const tail = this.tail + more;
    const candidates = [
      ["draft", this.drafts?.find(tail, wanted)],
      ["draft", { length: 0, continuation: more === "" ? this.opening : "" }],
      ["prompt", this.prompt.find(tail, wanted)],
    ] as const;
    const lengthOf = ({ length }: Match): number => (length < LONG_MATCH ? length : Math.max(length, this.streak));
    return candidates
      .flatMap(([source, match]) => (match ? { ...match, source, matched: lengthOf(match) } : []))
      .filter(({ continuation }) => continuation !== "" && constraint.after(continuation))
      .sort((a, b) => this.acceptance.chance(b) - this.acceptance.chance(a))[0];
  }
}

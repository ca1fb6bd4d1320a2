import { escaped } from "../../text/pattern.ts";

const WORD_START = /(?<![\p{L}\p{N}])[\p{L}\p{N}]|(?<!\p{Lu})\p{Lu}/uy;

/** Matches names that hold the typed characters in order, in any case. */
export class Fuzzy {
  private readonly typed: string;
  /** Tells quickly whether a text, or one of its lines, can match at all. It never backtracks. */
  readonly filter: RegExp;

  constructor(typed: string) {
    this.typed = typed.toLowerCase();
    const steps = [...typed].map((character) => `[^\\n${escaped(character)}]*${escaped(character)}`);
    this.filter = new RegExp(`^${steps.join("")}.*`, "gim");
  }

  /** From 0 for no match to 1 for the very name. */
  score(name: string): number {
    const [lower, { typed }] = [name.toLowerCase(), this];
    if (lower === typed) return 1;
    const at = lower.indexOf(typed);
    const isStart = at === 0 || (at === 1 && name[0] === "_");
    if (isStart) return typed !== "" && lower[at + typed.length] === "." ? 0.95 : 0.8;
    if (at > 0) return startsWord(name, at) ? 0.7 : 0.5;
    return Math.max(this.scattered(name, lower, true), this.scattered(name, lower, false));
  }

  /** Characters that start a word or follow the last one count most, as in "wsCtx" for "workspaceContext". */
  private scattered(name: string, lower: string, seeksWords: boolean): number {
    let [next, good] = [0, 0];
    for (const character of this.typed) {
      const nearest = lower.indexOf(character, next);
      if (nearest < 0) return 0;
      let at = nearest;
      while (seeksWords && at > next && !startsWord(name, at)) at = lower.indexOf(character, at + 1);
      if (at < 0) at = nearest;
      if (at === next || startsWord(name, at)) good++;
      next = at + character.length;
    }
    return 0.05 + 0.5 * (good / this.typed.length) ** 2;
  }
}

function startsWord(name: string, at: number): boolean {
  WORD_START.lastIndex = at;
  return WORD_START.test(name);
}

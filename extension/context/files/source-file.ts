import { LIMITS } from "../limits.ts";
import { familyOf, type LanguageName } from "../syntax/languages.ts";
import type { Entry } from "../syntax/outline.ts";
import { wordHashes } from "../text/words.ts";

export function distinctWords(line: string): number[] {
  if (line.length > LIMITS.lineCharacters) return [];
  return wordHashes(line).filter((word, index, all) => all.indexOf(word) === index);
}

/** A text that snippets are cut from. */
export abstract class SourceFile {
  readonly family: string;
  protected hashes: (number[] | undefined)[];

  constructor(
    readonly path: string,
    readonly language: LanguageName | undefined,
    public lines: string[],
  ) {
    this.family = familyOf(path, language);
    this.hashes = new Array<undefined>(lines.length).fill(undefined);
  }

  /** Empty for a text without a grammar. */
  abstract outline(): Entry[];

  wordsOn(line: number): number[] {
    return (this.hashes[line] ??= distinctWords(this.lines[line]!));
  }
}

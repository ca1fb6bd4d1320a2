import { LIMITS } from "../limits.ts";
import { familyOf, type LanguageName } from "../syntax/languages.ts";
import type { Entry } from "../syntax/outline.ts";
import { wordHashes } from "../text/words.ts";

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
    const text = this.lines[line]!;
    return (this.hashes[line] ??= text.length > LIMITS.lineCharacters ? [] : wordHashes(text));
  }
}

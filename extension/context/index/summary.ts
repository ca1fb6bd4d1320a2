import { readLines, type Unreadable } from "../files/disk.ts";
import { LIMITS } from "../limits.ts";
import { whyUnparsed, type Grammars } from "../syntax/grammars.ts";
import { languageOf } from "../syntax/languages.ts";
import { isDefinition, outlineOf, packOutline, type Entry } from "../syntax/outline.ts";
import { hashOf, wordHashes } from "../text/words.ts";
import { profileOf, type Profile } from "./profile.ts";

/** All that the index takes from a file. */
export interface Summary {
  stamp: string;
  words: Int32Array;
  defined: Int32Array;
  outline: string;
  profile: Profile;
  /** Why the outline is empty although the language has a grammar. */
  unparsed?: string;
}

export type Summarize = (path: string) => Promise<Summary | Unreadable>;

export async function summarize(path: string, grammars: Grammars | undefined): Promise<Summary | Unreadable> {
  const read = readLines(path);
  if (typeof read === "string") return read;
  const text = read.lines.join("\n");
  const language = languageOf(path);
  let entries: Entry[] = [];
  let unparsed: string | undefined;
  if (language && grammars) {
    try {
      const grammar = await grammars.load(language);
      const tree = grammar.parse(text);
      try {
        entries = outlineOf(grammar, tree, { first: 0, last: read.lines.length });
        if (tree.rootNode.hasError)
          entries.push({ kind: "opaque", name: "", first: 0, line: 0, last: 0, from: "", original: "" });
      } finally {
        tree.delete();
      }
    } catch (error) {
      unparsed = whyUnparsed(error, language);
    }
  }
  return {
    stamp: read.stamp,
    words: Int32Array.from(new Set(wordHashes(text))).slice(0, LIMITS.fileWords),
    defined: Int32Array.from(new Set(entries.filter(isDefinition).map(({ name }) => hashOf(name)))),
    outline: packOutline(entries),
    profile: profileOf(text, entries),
    unparsed,
  };
}

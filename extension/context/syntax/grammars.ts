import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Language, Parser, Query, type QueryMatch, type Tree } from "web-tree-sitter";
import { LIMITS } from "../limits.ts";
import type { LanguageName } from "./languages.ts";
import { querySource } from "./queries.ts";

/** Each read is copied into the parser's memory, and an incremental parse looks at little of it. */
const READ_CHARACTERS = 1024;

export interface LineRange {
  first: number;
  last: number;
}

/** A text or a tree that takes too long. The grammar is still sound. */
class TooSlow extends Error {}

export class Grammar {
  private readonly parser = new Parser();
  private readonly queries: Partial<Record<"outline" | "references", Query>> = {};

  constructor(
    private readonly name: LanguageName,
    private readonly language: Language,
  ) {
    this.parser.setLanguage(language);
  }

  /** The caller must delete the tree. */
  parse(text: string, old?: Tree): Tree {
    const deadline = performance.now() + LIMITS.parseMs;
    const read = (index: number): string => {
      const end = index + READ_CHARACTERS;
      return text.slice(index, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
    };
    const tree = this.parser.parse(read, old, { progressCallback: () => performance.now() > deadline });
    if (tree) return tree;
    this.parser.reset();
    throw new TooSlow();
  }

  /** At least the matches that touch `lines`. */
  matches(part: "outline" | "references", tree: Tree, lines: LineRange): QueryMatch[] {
    const query = (this.queries[part] ??= new Query(this.language, querySource(this.name, part)));
    const deadline = performance.now() + LIMITS.parseMs;
    const matches = query.matches(tree.rootNode, {
      startPosition: { row: Math.max(0, lines.first - 1), column: 0 },
      endPosition: { row: lines.last + 1, column: 0 },
      // No person nests definitions deeper, and the cost of a query grows with the square of the depth.
      maxStartDepth: 100,
      timeoutMicros: LIMITS.parseMs * 1000,
    });
    if (performance.now() > deadline) throw new TooSlow();
    return matches;
  }
}

/** Loads each grammar when it is first needed. */
export class Grammars {
  private readonly loaded = new Map<LanguageName, Promise<Grammar>>();

  constructor(private readonly folder: string) {}

  load(name: LanguageName): Promise<Grammar> {
    if (!this.loaded.has(name)) this.loaded.set(name, this.read(name));
    return this.loaded.get(name)!;
  }

  private async read(name: LanguageName): Promise<Grammar> {
    return new Grammar(name, await Language.load(await readFile(join(this.folder, `${name}.wasm`))));
  }
}

/** For a notice. The error's own message is left out, as it might quote code. */
export function whyUnparsed(error: unknown, language: LanguageName): string {
  if (error instanceof TooSlow) return `parsing took over ${LIMITS.parseMs} ms`;
  const { code, name } = error as NodeJS.ErrnoException;
  return `the ${language} grammar failed (${code ?? name})`;
}

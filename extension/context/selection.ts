import type { Snippet, Source } from "./context.ts";
import type { SourceFile } from "./files/source-file.ts";
import { LIMITS } from "./limits.ts";
import type { Candidate, Scene } from "./sources/candidate.ts";
import { isBlank, range } from "./text/lines.ts";

const CHARACTERS_PER_TOKEN = 3.5;
/** For the separator and the path that a prompt puts above each snippet. */
const TOKENS_PER_SNIPPET = 10;

export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN) + TOKENS_PER_SNIPPET;
}

/** The snippets chosen so far. No line of a file is in two of them, or in one and in the prompt. */
export class Selection {
  tokens = 0;
  private readonly chosen: (Snippet & { line: number })[] = [];
  private readonly takenLines = new Map<SourceFile, Set<number>>();
  /** Without indentation, to know copies from other files. */
  private readonly takenTexts = new Set<string>();

  constructor({ document, shown, line }: Scene) {
    const inPrompt = range(Math.max(0, shown.first), Math.min(shown.last, document.lines.length - 1));
    this.takenLines.set(document, new Set([line, ...inPrompt]));
  }

  /** Takes what is new in `candidate`. False if that would bring the tokens above `limit`. */
  add({ file, lines }: Candidate, source: Source, limit: number): boolean {
    const taken = this.takenLines.get(file) ?? new Set();
    const free = lines.filter(
      (line) => !taken.has(line) && (file.lines[line]?.length ?? Infinity) <= LIMITS.lineCharacters,
    );
    const isFilled = (line: number): boolean => !isBlank(file.lines[line]!);
    const kept = free.slice(Math.max(0, free.findIndex(isFilled)), free.findLastIndex(isFilled) + 1);
    const texts = kept.map((line) => file.lines[line]!);
    if (texts.every((text) => !/[\p{L}\p{N}]/u.test(text) || this.takenTexts.has(text.trim()))) return true;

    const text = `${texts.join("\n")}\n`;
    if (this.tokens + estimateTokens(text) > limit) return false;
    this.tokens += estimateTokens(text);
    this.chosen.push({ path: file.path, text, source, line: kept[0]! });
    for (const line of kept) taken.add(line);
    for (const line of texts) this.takenTexts.add(line.trim());
    this.takenLines.set(file, taken);
    return true;
  }

  /** By place and not by score, as scores change with every move of the cursor. */
  snippets(source: Source): Snippet[] {
    return this.chosen
      .filter((snippet) => snippet.source === source)
      .sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1))
      .map(({ path, text }) => ({ path, text, source }));
  }
}

import { CHARACTERS_PER_TOKEN } from "../text/budget.ts";
import type { Snippet, Source } from "./context.ts";
import type { SourceFile } from "./files/source-file.ts";
import { LIMITS } from "./limits.ts";
import type { Candidate, Scene } from "./sources/candidate.ts";
import { isBlank, range } from "./text/lines.ts";

/** For the separator and the path that a prompt puts above each snippet. */
const TOKENS_PER_SNIPPET = 10;
/** These have gaps anyway, so all that one of them takes from a file makes one snippet. */
const OUTLINES: Source[] = ["definitions", "imports", "server"];

interface Choice {
  file: SourceFile;
  source: Source;
  lines: number[];
}

/** The snippets chosen so far. No line of a file is in two of them, or in one and in the prompt. */
export class Selection {
  tokens = 0;
  private readonly chosen: Choice[] = [];
  private readonly takenLines = new Map<string, Set<number>>();
  /** Without indentation, to know copies from other files. */
  private readonly takenTexts = new Set<string>();

  constructor({ document, shown, line }: Scene) {
    const inPrompt = range(Math.max(0, shown.first), Math.min(shown.last, document.lines.length - 1));
    this.takenLines.set(document.path, new Set([line, ...inPrompt]));
  }

  /** Takes what is new in `candidate`. False if that would bring the tokens above `limit`. */
  add(candidate: Candidate, source: Source, limit: number): boolean {
    const { file } = candidate;
    const lines = this.freeLines(candidate);
    const texts = lines.map((line) => file.lines[line]!);
    if (texts.every((text) => !/[\p{L}\p{N}]/u.test(text) || this.takenTexts.has(text.trim()))) return true;

    const adjoins = (choice: Choice): boolean =>
      OUTLINES.includes(source) || choice.lines.at(-1)! + 1 === lines[0] || lines.at(-1)! + 1 === choice.lines[0];
    const host = this.chosen.find(
      (choice) => choice.source === source && choice.file.path === file.path && adjoins(choice),
    );
    const cost = Math.ceil((texts.join("\n").length + 1) / CHARACTERS_PER_TOKEN) + (host ? 0 : TOKENS_PER_SNIPPET);
    if (this.tokens + cost > limit) return false;

    this.tokens += cost;
    if (host) host.lines = [...host.lines, ...lines].sort((a, b) => a - b);
    else this.chosen.push({ file, source, lines });
    this.takenLines.set(file.path, new Set([...(this.takenLines.get(file.path) ?? []), ...lines]));
    for (const text of texts) this.takenTexts.add(text.trim());
    return true;
  }

  /** By place and not by score, as scores change with every move of the cursor. */
  snippets(source: Source): Snippet[] {
    const own = this.chosen.filter((choice) => choice.source === source);
    return own
      .toSorted((a, b) =>
        a.file.path === b.file.path ? a.lines[0]! - b.lines[0]! : a.file.path < b.file.path ? -1 : 1,
      )
      .map(({ file, lines }) => ({
        path: file.path,
        text: lines.map((line) => `${file.lines[line]}\n`).join(""),
        source,
        isBest: lines === own[0]!.lines,
      }));
  }

  /** Without blank lines at either end. */
  private freeLines({ file, lines }: Candidate): number[] {
    const taken = this.takenLines.get(file.path);
    const free = lines.filter(
      (line) => !taken?.has(line) && (file.lines[line]?.length ?? Infinity) <= LIMITS.lineCharacters,
    );
    const isFilled = (line: number): boolean => !isBlank(file.lines[line]!);
    return free.slice(Math.max(0, free.findIndex(isFilled)), free.findLastIndex(isFilled) + 1);
  }
}

import { hljs } from "./languages.ts";

/** In characters. highlight.js is given no more at once, since some of its patterns take quadratic time. */
const WINDOW = 3000;

const MARKUP = /<span class="([^"]*)">|<\/span>|[^<\n]*\n|[^<\n]+/g;
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

export interface Span {
  text: string;
  /** The classes of the innermost scope. */
  scope?: string;
}

interface Line {
  spans: Span[];
  /** It begins inside a string, a comment or the like. */
  isInside: boolean;
}

/** Colours code that grows. It goes by pieces of whole lines, and only the last is done again with each token. */
export class Highlighter {
  private settled: Span[][] = [];
  private settledCode = "";

  constructor(private readonly language: string | undefined) {}

  piecesOf(code: string): Span[][] {
    if (!code.startsWith(this.settledCode)) [this.settled, this.settledCode] = [[], ""];
    for (;;) {
      const rest = code.slice(this.settledCode.length);
      if (rest.length <= WINDOW || !rest.includes("\n")) return [...this.settled, spansOf(this.linesOf(rest))];
      const lines = this.linesOf(rest.slice(0, Math.max(rest.lastIndexOf("\n", WINDOW - 1), rest.indexOf("\n")) + 1));
      const piece = spansOf(lines.slice(0, bestCut(lines)));
      this.settled.push(piece);
      this.settledCode = code.slice(0, this.settledCode.length + textOf(piece).length);
    }
  }

  private linesOf(code: string): Line[] {
    if (!this.language || code.length > WINDOW) {
      return code.split(/(?<=\n)/).map((text) => ({ spans: [{ text }], isInside: false }));
    }
    const lines: Line[] = [];
    const scopes: string[] = [];
    let line: Line | undefined;
    for (const [match, scope] of hljs.highlight(code, { language: this.language }).value.matchAll(MARKUP)) {
      if (!line) lines.push((line = { spans: [], isInside: scopes.length > 0 }));
      if (scope !== undefined) scopes.push(scope);
      else if (match === "</span>") scopes.pop();
      else line.spans.push({ text: match.replace(/&[^;]+;/g, (entity) => ENTITIES[entity]!), scope: scopes.at(-1) });
      if (match.endsWith("\n")) line = undefined;
    }
    return lines;
  }
}

/** highlight.js cannot resume, so the next piece should start where a file could: outside any scope, and far left. */
function bestCut(lines: Line[]): number {
  let [best, least] = [lines.length, Infinity];
  for (let index = lines.length - 1; index >= Math.max(1, lines.length / 4); index--) {
    const indent = /^[ \t]*(?=[^\s)\]}])/.exec(textOf(lines[index]!.spans))?.[0].length ?? Infinity;
    if (!lines[index]!.isInside && indent < least) [best, least] = [index, indent];
  }
  return best;
}

function spansOf(lines: Line[]): Span[] {
  return lines.flatMap(({ spans }) => spans);
}

function textOf(spans: Span[]): string {
  return spans.map(({ text }) => text).join("");
}

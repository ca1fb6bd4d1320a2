import type { Cursor } from "../../../extension/completion/cursor.ts";
import type { Random } from "../../seeded/random.ts";

interface Chunk {
  filename: string;
  text: string;
}

const CAPACITY = 16;
const CHUNK_LINES = 64;

/** llama.vscode's context from elsewhere: slices of the files visited, which join the prompt one by one at rest. */
export class Ring {
  chunks: Chunk[] = [];
  private queued: Chunk[] = [];
  private lastPickLine: number = -Infinity;

  constructor(private readonly random: Random) {}

  /** On a switch to a file with no unsaved changes. */
  pickAround(cursor: Cursor): void {
    const chunk = this.slice(cursor, cursor.line - CHUNK_LINES / 2, cursor.line + CHUNK_LINES / 2);
    if (!chunk || [...this.chunks, ...this.queued].some(({ text }) => text === chunk.text)) return;
    this.chunks = this.chunks.filter((other) => !isAlike(chunk, other));
    this.queued = [...this.queued.filter((other) => !isAlike(chunk, other)), chunk].slice(-CAPACITY);
  }

  /** After a suggestion far from the last pick: a slice above the prompt's window and one below it. */
  pickBeyond(cursor: Cursor): void {
    const { line } = cursor;
    if (Math.abs(line - this.lastPickLine) <= 32) return;
    this.lastPickLine = line;
    const picked = [
      this.slice(cursor, line - 1024, line - 256),
      this.slice(cursor, line + 64, line + 64 + CHUNK_LINES),
    ];
    this.queued = [...this.queued, ...picked.filter((chunk) => chunk !== undefined)].slice(-CAPACITY);
  }

  /** Lets one queued chunk in, and says whether there was one. */
  advance(): boolean {
    const chunk = this.queued.shift();
    if (chunk) this.chunks = [...this.chunks, chunk].slice(-CAPACITY);
    return chunk !== undefined;
  }

  private slice(cursor: Cursor, first: number, last: number): Chunk | undefined {
    let lines = linesBetween(cursor, first, last);
    if (lines.length < 3) return undefined;
    if (lines.length + 1 >= CHUNK_LINES) {
      lines = lines.splice(this.random.below(lines.length - CHUNK_LINES / 2 + 1), CHUNK_LINES / 2);
    }
    return { filename: cursor.path, text: `${lines.join("\n")}\n` };
  }
}

/** Both ends are included, as far as the file reaches. */
export function linesBetween({ lines }: Cursor, first: number, last: number): string[] {
  const start = Math.max(0, first);
  return Array.from({ length: Math.min(last + 1, lines.length) - start }, (_, index) => lines.at(start + index)!);
}

function isAlike(a: Chunk, b: Chunk): boolean {
  const [ours, theirs] = [new Set(a.text.split("\n")), new Set(b.text.split("\n"))];
  const common = [...ours].filter((line) => theirs.has(line)).length;
  return common / (ours.size + theirs.size - common) > 0.9;
}

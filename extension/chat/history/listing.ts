import { readFile, stat } from "node:fs/promises";
import pLimit from "p-limit";
import { escaped } from "../../text/pattern.ts";
import { wholeSlice } from "../../text/shorten.ts";
import type { HistoryEntry } from "../panel-messages.ts";
import { recordsIn } from "./journal.ts";
import { NewerFormatError } from "./records.ts";
import { Transcript } from "./transcript.ts";

const FILES_AT_ONCE = 16;
const EXCERPT = { before: 30, after: 90 };

/** Lists and searches conversations by their files of words, which are given by id. */
export class Listing {
  /** A file only grows, so its entry holds while its size does. */
  private readonly entries = new Map<string, { size: number; entry: HistoryEntry }>();

  /** The newest first. A conversation is found if it has each word of `query`, in any case. */
  async find(files: Map<string, string>, query: string, signal?: AbortSignal): Promise<HistoryEntry[]> {
    const words = query.split(/\s+/).filter(Boolean);
    const search = words.length > 0 ? searchFor(words) : undefined;
    const found = await pLimit(FILES_AT_ONCE).map(files, async ([id, path]) => {
      if (signal?.aborted) return undefined;
      // Another window may have deleted it meanwhile.
      return (search ? search(id, path) : this.entry(id, path)).catch(() => undefined);
    });
    signal?.throwIfAborted();
    return found.filter((entry) => entry !== undefined).sort((a, b) => b.updated - a.updated);
  }

  private async entry(id: string, path: string): Promise<HistoryEntry | undefined> {
    const { size, mtimeMs } = await stat(path);
    if (size === 0) return undefined;
    const known = this.entries.get(id);
    if (known?.size === size) return known.entry;

    const unusable = (title: string): HistoryEntry => ({ id, title, updated: Math.round(mtimeMs), turns: 0 });
    const entry = await readFile(path, "utf8")
      .then((text) => entryOf(id, transcriptOf(text)))
      .then((entry) => (entry.turns > 0 ? entry : unusable("A damaged conversation")))
      .catch((error) =>
        unusable(error instanceof NewerFormatError ? "Saved by a newer Galerne" : "An unreadable conversation"),
      );
    this.entries.set(id, { size, entry });
    return entry;
  }
}

function searchFor(words: string[]): (id: string, path: string) => Promise<HistoryEntry | undefined> {
  const patternOf = (word: string): RegExp => new RegExp(escaped(word), "i");
  const patterns = words.map(patternOf);
  const stored = words.map((word) => patternOf(JSON.stringify(word).slice(1, -1)));
  return async (id, path) => {
    const text = await readFile(path, "utf8");
    // Most files can be ruled out without parsing them.
    if (!stored.every((pattern) => pattern.test(text))) return undefined;
    const transcript = transcriptOf(text);
    if (transcript.turns.length === 0) return undefined;
    const said = transcript.turns.map(({ question, answer }) => `${question}\n${answer?.text ?? ""}`).join("\n");
    if (!patterns.every((pattern) => pattern.test(said) || pattern.test(transcript.title))) return undefined;
    return { ...entryOf(id, transcript), excerpt: excerptAt(said, said.search(patterns[0]!)) };
  };
}

function transcriptOf(text: string): Transcript {
  const transcript = new Transcript();
  for (const record of recordsIn(text)) transcript.apply(record);
  return transcript;
}

function entryOf(id: string, { title, updated, turns }: Transcript): HistoryEntry {
  return { id, title, updated, turns: turns.length };
}

function excerptAt(text: string, index: number): string | undefined {
  if (index < 0) return undefined;
  const [start, end] = [Math.max(0, index - EXCERPT.before), index + EXCERPT.after];
  const words = wholeSlice(text, start, end).replace(/\s+/g, " ").trim();
  return `${start > 0 ? "…" : ""}${words}${end < text.length ? "…" : ""}`;
}

import type { Position, TextEdit } from "../text/position.ts";
import type { Structure } from "./syntax/structure.ts";
import type { Repository } from "./repository/repository.ts";

/** `path` is absolute, or a bare name for a text that was never saved. */
export interface Place extends Position {
  path: string;
}

export const SOURCES = ["scopes", "definitions", "imports", "similar", "edits", "tabs", "server"] as const;
export type Source = (typeof SOURCES)[number];

export interface Snippet {
  /** Absolute. */
  path: string;
  /** Whole lines, each ending in LF. */
  text: string;
  source: Source;
  /** Whether it holds its source's first choice. */
  isBest: boolean;
}

export interface SnippetQuery extends Place {
  /** The lines of this file that the prompt holds already. */
  shown: { first: number; last: number };
  /** For all snippets together. */
  tokens: number;
  /** Where a language server says that names near the cursor are defined. */
  definitions?: Place[];
  /** Sources to leave out, by which the benchmark measures what each adds. */
  without?: readonly Source[];
}

/** What the syntax tree and the index know of a cursor. */
export interface Surroundings {
  /** If the cursor is on a blank line that is all the body of a function, class, branch or loop: its header's line. */
  emptyBlockHeader?: number;
  /** After `object.` and perhaps part of a name: the object's members, but only if all of them are known. */
  members?: string[];
}

/** What Galerne knows of the user's code. Calls take effect in order, and none does its work on the caller's thread. */
export interface Context extends Repository {
  /** Indexes these folders in place of the last ones. Queries are answered meanwhile, from what is known so far. */
  setRoots(roots: string[]): Promise<void>;
  /** Files or folders that were created, changed or deleted on disk. */
  changed(paths: string[]): void;
  /** From now on this text counts, and not the disk's. `language` is VS Code's id, and by default follows the path. */
  open(path: string, text: string, language?: string): void;
  /** Edits to an open text, each in the positions that the one before left. */
  edit(path: string, edits: TextEdit[]): void;
  close(path: string): void;
  /** The least useful source first, as they stand in a prompt. Never from a secret or an ignored file. */
  snippets(query: SnippetQuery): Promise<Snippet[]>;
  surroundings(place: Place): Promise<Surroundings>;
  /** Of any text with LF line ends, open or not. Undefined if it has no grammar, or is too much for one. */
  structure(path: string, text: string, language?: string): Promise<Structure | undefined>;
  dispose(): void;
}

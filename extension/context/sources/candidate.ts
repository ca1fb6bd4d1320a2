import type { Position } from "../../text/position.ts";
import type { SnippetQuery } from "../context.ts";
import type { Document } from "../files/document.ts";
import type { Library } from "../files/library.ts";
import type { SourceFile } from "../files/source-file.ts";
import type { Imported } from "./imported.ts";

/** What each source is given. */
export interface Scene extends Position {
  document: Document;
  /** The cursor's line up to the cursor. */
  typed: string;
  shown: SnippetQuery["shown"];
  library: Library;
  imported: Imported[];
  /** The names near the cursor, each with how likely it is to matter, from 0 to 1. */
  names: Map<string, number>;
  /** The language server's answers. */
  places: { file: SourceFile; line: number }[];
}

/** Lines of one file that a source offers. A source yields its best first, and works only as far as it is asked. */
export interface Candidate {
  file: SourceFile;
  /** Ascending. An outline has gaps. */
  lines: number[];
}

import type { Context } from "../context/context.ts";
import type { LineRange } from "../context/syntax/grammars.ts";
import type { Structure } from "../context/syntax/structure.ts";
import type { ChatProvider } from "../providers/provider.ts";
import { sentences } from "../text/wording.ts";

export type { LineRange };

/** A file as the workspace reads it, with LF line ends. */
export interface Source {
  /** As the user and the model see it. */
  name: string;
  text: string;
  /** VS Code's id. By default it follows the name. */
  language?: string;
}

/** The lines that the model is to work on, counted from 0. */
export interface Subject extends Source {
  region: LineRange;
  /** Lines elsewhere in the file that say the most about the region, the most useful first. */
  landmarks?: number[];
  /** The repository's instructions. */
  guidelines?: string;
}

export interface Progress {
  stage: "reasoning" | "writing" | "repairing";
  /** Of the reply so far. */
  lines: number;
}

/** What a refactor works with. */
export interface Work {
  provider: ChatProvider;
  /** Without it, nothing is parsed. */
  context?: Pick<Context, "structure">;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Is told what was left out of the prompt. */
  onNotice?: (notice: string) => void;
}

/** A file's new text. It equals the old one if there was nothing to change. */
export interface Rewritten {
  text: string;
  /** What the user should know before accepting it. */
  warning?: string;
}

/** A source with its lines, and with its structure if it has a grammar. */
export interface File extends Source, Structure {
  lines: string[];
}

export async function parse({ context }: Pick<Work, "context">, { name, text, language }: Source): Promise<File> {
  const structure = await context?.structure(name, text, language);
  return { name, text, language, lines: text.split("\n"), definitions: [], statements: [], errors: [], ...structure };
}

export function warned(result: Rewritten, warning: string | undefined): Rewritten {
  return warning ? { ...result, warning: sentences(result.warning, warning) } : result;
}

import type { Context } from "../../context/context.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Lines count from 0, here and in a problem. */
export interface Selection {
  /** Absolute, or a bare name for a text that was never saved. */
  path: string;
  first: number;
  text: string;
  /** In a notebook: the cell that the lines are counted in, from 0. */
  cell?: number;
}

export interface Problem {
  path: string;
  line: number;
  column: number;
  isError: boolean;
  message: string;
  /** Who reports it, as in "ts 2322". */
  origin: string;
  cell?: number;
}

/** What only an editor knows. It holds nothing back: the mentions decide what may reach a model. */
export interface Editor {
  isTrusted(): boolean;
  selection(): Selection | undefined;
  /** Errors and warnings. */
  problems(): Problem[];
  /** The files that are or were open, the one used last first. */
  recentFiles(): string[];
  unsavedFiles(): string[];
}

export interface Sources {
  workspace: Workspace;
  /** Called only once a mention needs the index. */
  context(): Context;
  /** A terminal has none. */
  editor?: Editor;
}

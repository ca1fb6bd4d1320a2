import { stat } from "node:fs/promises";
import { sep } from "node:path";
import type { Workspace } from "../workspace/workspace.ts";
import type { Turn } from "./history/transcript.ts";

const WORD = /[\p{L}\p{N}_@+./\\-]+(?::\d+(?:[-:]\d+)?)?/gu;
/** A name with an extension or in a folder, and perhaps a line, a range of lines, or a line and a column. */
const PLACE = /^(?<name>[^:]*[./\\][^:./\\]+)(?::(?<first>\d+)(?:-(?<last>\d+)|:\d+)?)?$/;
const FENCED = /^ *(`{3,}).*\n[^]*?(?:^ *\1|(?![^]))/gm;
const LONGEST_NAME = 300;
const MOST_CANDIDATES = 100;

/** Lines count from 1. */
export interface FilePlace {
  path: string;
  lines?: { first: number; last: number };
}

/** Finds the files that a model names. It often leaves out the folders of one that it was shown in `turns`. */
export class FileNames {
  private readonly shown: string[];

  constructor(
    private readonly workspace: Workspace,
    turns: readonly Turn[],
  ) {
    this.shown = [...new Set(turns.flatMap(({ prompt }) => prompt?.attachments ?? []).flatMap(({ paths }) => paths))];
  }

  /** The strings in the prose of `text` that name a file of the workspace. */
  async linksIn(text: string): Promise<string[]> {
    const words = (text.replace(FENCED, "").match(WORD) ?? []).filter(({ length }) => length <= LONGEST_NAME);
    const candidates = new Set(words.map((word) => word.replace(/\.+$/, "")).filter((word) => PLACE.test(word)));
    const first = [...candidates].slice(0, MOST_CANDIDATES);
    const places = await Promise.all(first.map((link) => this.placeOf(link)));
    return first.filter((_, index) => places[index]);
  }

  async placeOf(link: string): Promise<FilePlace | undefined> {
    const { name, first, last = first } = PLACE.exec(link)?.groups ?? {};
    const path = name === undefined ? undefined : await this.find(name);
    if (path === undefined) return undefined;
    return first === undefined ? { path } : { path, lines: { first: Number(first), last: Number(last) } };
  }

  /** Undefined if `name` is no file of the workspace, or could be several. */
  async find(name: string): Promise<string | undefined> {
    const ending = sep + name.replaceAll("/", sep);
    const shown = this.shown.filter((path) => path.endsWith(ending));
    for (const candidate of shown.length === 1 ? [name, ...shown] : [name]) {
      const path = await this.workspace.resolve(candidate).catch(() => undefined);
      if (path !== undefined && (await stat(path).catch(() => undefined))?.isFile()) return path;
    }
    return undefined;
  }
}

import type { TextEdit } from "../text/position.ts";
import type { Context, Place, Snippet, SnippetQuery, Surroundings } from "./context.ts";
import { Document } from "./files/document.ts";
import { Library } from "./files/library.ts";
import { Roots } from "./files/roots.ts";
import type { SourceFile } from "./files/source-file.ts";
import { Indexer } from "./index/indexer.ts";
import type { Summarize } from "./index/summary.ts";
import { SymbolIndex } from "./index/symbol-index.ts";
import type { Listener } from "./listener.ts";
import { rankSnippets } from "./ranking.ts";
import type { Definition, Found, Match, Pack, PackQuery } from "./repository/repository.ts";
import { Searcher } from "./repository/searcher.ts";
import type { Scene } from "./sources/candidate.ts";
import { importedBy } from "./sources/imported.ts";
import { namesNear } from "./sources/near-names.ts";
import { emptyBlockHeader } from "./surroundings/empty-block.ts";
import { membersAt } from "./surroundings/members.ts";
import { whyUnparsed, type Grammars } from "./syntax/grammars.ts";
import { languageOf } from "./syntax/languages.ts";
import { structureOf, type Structure } from "./syntax/structure.ts";
import { clamp } from "./text/lines.ts";

const MOST_SERVER_PLACES = 8;

/** What the worker has cost so far. */
export interface Usage {
  peakBytes: number;
  cpuSeconds: number;
}

/** The context as the worker holds it. Without `grammars` it is lexical. */
export class LocalContext implements Omit<Context, "changed" | "dispose"> {
  private readonly library: Library;
  private readonly indexer: Indexer;
  private readonly searcher: Searcher;
  private lastCall: Promise<unknown> = Promise.resolve();
  private editCount = 0;

  constructor(
    private readonly grammars: Grammars | undefined,
    summarize: Summarize,
    private readonly listener: Listener,
  ) {
    const index = new SymbolIndex();
    this.indexer = new Indexer(index, summarize, listener);
    this.library = new Library(index, (path) => void this.changed([path]));
    this.searcher = new Searcher(this.library, this.indexer, grammars, (call) => this.inTurn(call));
  }

  async setRoots(folders: string[]): Promise<void> {
    const started = await this.inTurn(async () => {
      await this.library.setRoots(await Roots.of(folders));
      return { indexing: this.indexer.setRoots(this.library.roots.folders) };
    });
    await started?.indexing;
  }

  /** Resolves when the index has caught up. */
  async changed(paths: string[]): Promise<void> {
    const started = await this.inTurn(() => {
      this.library.roots.forgetVerdicts();
      return { indexing: this.indexer.changed(paths) };
    });
    await started?.indexing;
  }

  /** `text` is undefined if it was too long to send. The disk's version is then hidden all the same. */
  open(path: string, text: string | undefined, language?: string): void {
    const notify = (message: string): void => this.listener.onNotice?.(message);
    void this.inTurn(() => this.library.open(new Document(path, languageOf(path, language), text, notify)));
  }

  edit(path: string, edits: TextEdit[]): void {
    void this.inTurn(() => {
      const document = this.library.use(path);
      for (const edit of edits) document?.edit(edit, ++this.editCount);
    });
  }

  close(path: string): void {
    void this.inTurn(() => this.library.close(path));
  }

  async snippets(query: SnippetQuery): Promise<Snippet[]> {
    const answer = await this.inTurn(async () => {
      const document = this.library.use(query.path);
      return document && rankSnippets(await this.sceneOf(document, query), query);
    });
    return answer ?? [];
  }

  async surroundings(place: Place): Promise<Surroundings> {
    const answer = await this.inTurn(async (): Promise<Surroundings> => {
      const document = this.library.use(place.path);
      if (!document) return {};
      await document.loadSyntax(this.grammars);
      const position = clamp(document.lines, place);
      const header = emptyBlockHeader(document, position);
      if (header !== undefined) return { emptyBlockHeader: header };
      const members = await membersAt(document, position, this.library, (path) => this.load(path));
      return members ? { members } : {};
    });
    return answer ?? {};
  }

  async structure(path: string, text: string, id?: string): Promise<Structure | undefined> {
    const language = languageOf(path, id);
    if (!language || !this.grammars) return undefined;
    try {
      return structureOf(await this.grammars.load(language), language, text);
    } catch (error) {
      this.listener.onNotice?.(`The syntax of ${path} is not checked: ${whyUnparsed(error, language)}.`);
      return undefined;
    }
  }

  matches(typed: string, recent: string[]): Promise<Match[]> {
    return this.searcher.matches(typed, recent);
  }

  pathsEndingIn(name: string): Promise<Found> {
    return this.searcher.pathsEndingIn(name);
  }

  filesDefining(name: string): Promise<Found> {
    return this.searcher.filesDefining(name);
  }

  definitionsIn(path: string, text: string, name: string): Promise<Definition[]> {
    return this.searcher.definitionsIn(path, text, name);
  }

  pack(query: PackQuery): Promise<Pack | undefined> {
    return this.searcher.pack(query);
  }

  usage(): Usage {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    return { peakBytes: maxRSS * 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
  }

  private async sceneOf(document: Document, query: SnippetQuery): Promise<Scene> {
    const { library } = this;
    await document.loadSyntax(this.grammars);
    for (const tab of library.tabs()) if (tab.family === document.family) await tab.loadSyntax(this.grammars);
    const places: Scene["places"] = [];
    for (const { path, line } of query.definitions?.slice(0, MOST_SERVER_PLACES) ?? []) {
      const file = library.get(path) ?? library.get((await library.roots.indexedPath(path)) ?? path);
      if (file?.lines[line] !== undefined) places.push({ file, line });
    }
    const { line, column } = clamp(document.lines, query);
    const typed = document.lines[line]!.slice(0, column);
    const [imported, names] = [importedBy(document, library.index), namesNear(document, line, typed)];
    return { document, line, column, typed, shown: query.shown, library, imported, names, places };
  }

  private async load(path: string): Promise<SourceFile | undefined> {
    const file = this.library.get(path);
    if (!file || !(await this.library.roots.admits(file.path))) return undefined;
    if (file instanceof Document) await file.loadSyntax(this.grammars);
    return file;
  }

  /** Runs `call` after all earlier ones. If it throws, the user is told and the result is undefined. */
  private inTurn<Result>(call: () => Result | Promise<Result>): Promise<Result | undefined> {
    const result = this.lastCall.then(call).catch((error: Error) => {
      const where = /^\s+at (.*)/m.exec(error.stack ?? "")?.[1];
      this.listener.onNotice?.(`A request for context failed with a ${error.name} at ${where}.`);
      return undefined;
    });
    this.lastCall = result;
    return result;
  }
}

import type { TextEdit } from "../text/position.ts";
import type { Context, Place, Snippet, SnippetQuery, Surroundings } from "./context.ts";
import { LIMITS } from "./limits.ts";
import type { Listener } from "./listener.ts";
import type { Usage } from "./local-context.ts";
import type { Structure } from "./syntax/structure.ts";
import type { Definition, Found, Match, Pack, PackQuery } from "./repository/repository.ts";
import { applyEdit, splitLines } from "./text/lines.ts";
import { WorkerProcess } from "./worker/worker-process.ts";

/** What follows the first, second and third fault. */
const REMEDIES = [
  "It was started again.",
  "It was started again without grammars, so context is lexical until Galerne restarts.",
  "Completions have no context from other files until Galerne restarts.",
];

const NOT_FOUND: Found = { paths: [], isComplete: false };

interface OpenText {
  /** Split at the first edit. Undefined for a text that is too long. */
  text: string | string[] | undefined;
  language: string | undefined;
}

/** The client of the context worker. It keeps only what a new worker must be told after a crash. */
export class WorkspaceContext implements Context {
  private worker?: WorkerProcess;
  private faults = 0;
  private roots: string[] = [];
  private indexing?: Promise<unknown>;
  private readonly texts = new Map<string, OpenText>();

  /** `runtime` is the folder that the build fills. */
  constructor(
    private readonly runtime: string,
    private readonly listener: Listener = {},
  ) {
    this.start();
  }

  async setRoots(roots: string[]): Promise<void> {
    this.roots = roots;
    this.index();
    await this.indexed();
  }

  changed(paths: string[]): void {
    this.worker?.tell({ method: "changed", args: [paths] });
  }

  open(path: string, text: string, language?: string): void {
    const fits = text.length <= LIMITS.openCharacters;
    if (!fits) this.listener.onNotice?.(`${path} gets no context: it has over ${LIMITS.openCharacters} characters.`);
    this.texts.set(path, { text: fits ? text : undefined, language });
    this.worker?.tell({ method: "open", args: [path, fits ? text : undefined, language] });
  }

  edit(path: string, edits: TextEdit[]): void {
    const open = this.texts.get(path);
    if (open?.text === undefined) return;
    const huge = edits.find(({ text }) => text.length > LIMITS.openCharacters);
    if (huge) return this.open(path, huge.text, open.language);
    open.text = edits.reduce(applyEdit, typeof open.text === "string" ? splitLines(open.text) : open.text);
    this.worker?.tell({ method: "edit", args: [path, edits] });
  }

  close(path: string): void {
    this.texts.delete(path);
    this.worker?.tell({ method: "close", args: [path] });
  }

  /** Empty unless the file is open. */
  async snippets(query: SnippetQuery): Promise<Snippet[]> {
    return (await this.worker?.ask<Snippet[]>({ method: "snippets", args: [query] })) ?? [];
  }

  async surroundings({ path, line, column }: Place): Promise<Surroundings> {
    return (await this.worker?.ask<Surroundings>({ method: "surroundings", args: [{ path, line, column }] })) ?? {};
  }

  async structure(path: string, text: string, language?: string): Promise<Structure | undefined> {
    if (text.length > LIMITS.openCharacters) return undefined;
    return this.worker?.ask<Structure>({ method: "structure", args: [path, text, language] });
  }

  async matches(typed: string, recent: string[]): Promise<Match[]> {
    return (await this.worker?.ask<Match[]>({ method: "matches", args: [typed, recent] })) ?? [];
  }

  async pathsEndingIn(name: string): Promise<Found> {
    return (await this.worker?.ask<Found>({ method: "pathsEndingIn", args: [name] })) ?? NOT_FOUND;
  }

  async filesDefining(name: string): Promise<Found> {
    return (await this.worker?.ask<Found>({ method: "filesDefining", args: [name] })) ?? NOT_FOUND;
  }

  async definitionsIn(path: string, text: string, name: string): Promise<Definition[]> {
    return (await this.worker?.ask<Definition[]>({ method: "definitionsIn", args: [path, text, name] })) ?? [];
  }

  async pack(query: PackQuery): Promise<Pack | undefined> {
    // The worker waits too, but it may be replaced meanwhile.
    await this.indexed();
    return this.worker?.ask<Pack>({ method: "pack", args: [query] });
  }

  async usage(): Promise<Usage | undefined> {
    return this.worker?.ask<Usage>({ method: "usage", args: [] });
  }

  dispose(): void {
    this.worker?.end();
    this.worker = undefined;
  }

  private start(): void {
    this.worker = new WorkerProcess(this.runtime, this.faults > 1, this.listener, (reason) => this.recover(reason));
    for (const [path, { text, language }] of this.texts) {
      this.worker.tell({ method: "open", args: [path, Array.isArray(text) ? text.join("\n") : text, language] });
    }
    if (this.roots.length > 0) this.index();
  }

  private async indexed(): Promise<void> {
    // A new worker, or a later call, takes the work over.
    for (let awaited; awaited !== this.indexing;) await (awaited = this.indexing);
  }

  private index(): void {
    this.indexing = this.worker?.ask({ method: "setRoots", args: [this.roots] });
  }

  private recover(reason: string): void {
    this.worker = undefined;
    const remedy = REMEDIES[this.faults++];
    if (this.faults < REMEDIES.length) this.start();
    this.listener.onProgress?.(undefined);
    this.listener.onNotice?.(`The context worker ${reason}. ${remedy}`);
  }
}

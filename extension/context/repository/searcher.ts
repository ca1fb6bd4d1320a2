import { setTimeout } from "node:timers/promises";
import { Document } from "../files/document.ts";
import type { Library } from "../files/library.ts";
import type { Indexer } from "../index/indexer.ts";
import { namesIn } from "../index/profile.ts";
import type { Grammars } from "../syntax/grammars.ts";
import { languageOf } from "../syntax/languages.ts";
import { leadOf, nest, ownerOf } from "../syntax/nesting.ts";
import { byStanding, matchNames, pathsEndingIn, type Names } from "./names.ts";
import { pack } from "./pack.ts";
import type { Definition, Found, Match, Pack, PackQuery, Repository } from "./repository.ts";
import { Survey } from "./survey.ts";

/** How long an answer waits for the index while the user types, and once they have asked. */
const PATIENCE_MS = { typing: 2000, asking: 10_000 };

type InTurn = <Result>(call: () => Result | Promise<Result>) => Promise<Result | undefined>;

/** The repository as the worker holds it. It waits for the index out of turn, so that completions go on meanwhile. */
export class Searcher implements Repository {
  private survey?: Survey;

  constructor(
    private readonly library: Library,
    private readonly indexer: Indexer,
    private readonly grammars: Grammars | undefined,
    private readonly inTurn: InTurn,
  ) {}

  async matches(typed: string, recent: string[]): Promise<Match[]> {
    await this.waitFor(() => this.indexer.listed, PATIENCE_MS.typing);
    return (await this.inTurn(async () => matchNames(await this.names(), typed, recent))) ?? [];
  }

  async pathsEndingIn(name: string): Promise<Found> {
    const isComplete = await this.waitFor(() => this.indexer.listed, PATIENCE_MS.asking);
    return { paths: pathsEndingIn(this.library.roots, this.indexer.listing, name), isComplete };
  }

  async filesDefining(name: string): Promise<Found> {
    const isComplete = await this.waitFor(() => this.indexer.idle, PATIENCE_MS.asking);
    const paths = await this.inTurn(async () => {
      const { definers } = await this.names();
      const holders = definers().filter(({ names }) => names.includes(name) && names.split("\n").includes(name));
      return byStanding(
        this.library.roots,
        holders.map(({ path }) => path),
      );
    });
    return { paths: paths ?? [], isComplete };
  }

  async definitionsIn(path: string, text: string, qualified: string): Promise<Definition[]> {
    const [name, owner] = qualified.split(".").reverse();
    const document = new Document(path, languageOf(path), text, () => {});
    const outline = await this.inTurn(async () => {
      await document.loadSyntax(this.grammars);
      return document.outline();
    });
    document.close();
    // A sentence would swallow the mark that ends Ruby's `empty?`.
    const named = nest(outline ?? []).filter((entry) => entry.name.replace(/[?!]$/, "") === name);
    const found = named.filter((entry) => !owner || ownerOf(entry) === owner);
    // A constructor has its class's name, and is part of it.
    return found
      .filter(({ parent }) => !parent || !found.includes(parent))
      .map(({ first, last }) => ({ first: leadOf(document.lines, first), last }));
  }

  /** Reading a file can show that it has changed unannounced. The pack is then made again, once that is indexed. */
  async pack(query: PackQuery): Promise<Pack | undefined> {
    await this.waitFor(() => this.indexer.idle);
    const first = await this.packNow(query);
    await this.waitFor(() => this.indexer.idle);
    return !first || this.survey?.isCurrent() ? first : this.packNow(query);
  }

  private async packNow(query: PackQuery): Promise<Pack | undefined> {
    const survey = this.survey?.isCurrent() ? this.survey : (this.survey = new Survey(this.library, this.survey));
    await survey.ready;
    return this.inTurn(async () => {
      await this.parseTabs();
      this.library.roots.forgetVerdicts();
      return pack(survey, query);
    });
  }

  private async names(): Promise<Names> {
    const { library } = this;
    await this.parseTabs();
    const definers: Names["definers"] = () =>
      library.index.all().map(({ path, profile }) => {
        const document = library.opened(path);
        return { path, names: document ? namesIn(document.outline()) : profile.names };
      });
    return { roots: library.roots, listing: this.indexer.listing, definers };
  }

  private async parseTabs(): Promise<void> {
    for (const tab of this.library.tabs()) await tab.loadSyntax(this.grammars);
  }

  /** Whether `work`, which starts after all earlier calls have taken effect, ends in time. */
  private async waitFor(work: () => Promise<void>, ms?: number): Promise<boolean> {
    const done = (await this.inTurn(() => ({ work: work() })))?.work.then(() => true) ?? false;
    return ms === undefined ? done : Promise.race([done, setTimeout(ms, false, { ref: false })]);
  }
}

// Finds files, folders and definitions by their names.
import { basename, dirname, join, sep } from "node:path";
import type { Roots } from "../files/roots.ts";
import type { Listing } from "../index/listing.ts";
import { best } from "../index/nearness.ts";
import { Fuzzy } from "./fuzzy.ts";
import type { Match } from "./repository.ts";
import { nameBelow, roleOf, STANDING } from "./standing.ts";

const MOST_MATCHES = 20;
/** Fewer characters match most of a repository's definitions. */
const SHORTEST_SYMBOL = 3;
/** What each of these adds to a match's score, which is at most 1. */
const BONUS = { recent: 0.35, standing: 0.1, shortness: 0.04, symbol: -0.12, folder: -0.02 };
/** The part of the bonus for a recent file that goes to what it defines. */
const RECENT_SYMBOL = 0.3;
/** How much a match counts that needs the folders' names too. */
const IN_PATH = 0.75;

export interface Names {
  roots: Roots;
  listing: Listing;
  /** `names` has one to a line. */
  definers: () => { path: string; names: string }[];
}

/** As in "src/app.ts#render", where either side of the # may be unfinished. */
export function matchNames({ roots, listing, definers }: Names, typed: string, recent: string[]): Match[] {
  const [pathPart = "", symbolPart] = typed.replaceAll(sep, "/").split("#", 2);
  const fuzzy = new Fuzzy(pathPart);
  const recency = new Map(recent.map((path, index) => [path, 0.5 + 0.5 / (1 + index)]));
  let scored: (Match & { score: number })[] = [];
  let bar = -Infinity;
  const offer = (match: Match, name: string, fit: number): void => {
    const shortness = BONUS.shortness / (1 + (name.length + 4 * (match.name?.length ?? 0)) / 30);
    const base = fit + BONUS.recent * (recency.get(match.path) ?? 0) * (match.name ? RECENT_SYMBOL : 1) + shortness;
    if (base + BONUS.standing < bar) return;
    scored.push({ ...match, score: base + BONUS.standing * STANDING[roleOf(name)] });
    if (scored.length < 10 * MOST_MATCHES) return;
    scored = best(scored, MOST_MATCHES, ({ score }) => score);
    bar = scored.at(-1)!.score;
  };
  const fitOf = (name: string, lastPart: string): number => {
    if (name.search(fuzzy.filter) < 0) return 0;
    return pathPart.includes("/") ? fuzzy.score(name) : Math.max(fuzzy.score(lastPart), IN_PATH * fuzzy.score(name));
  };

  for (const folder of symbolPart === undefined ? foldersOf(roots, listing) : []) {
    const name = nameBelow(roots, folder);
    const prefix = name && `${name}/`;
    const fit = name && fitOf(prefix, basename(folder));
    if (fit) offer({ kind: "folder", path: folder }, prefix, fit + BONUS.folder);
    for (const file of listing.folders.get(folder) ?? []) {
      const fit = fitOf(prefix + file, file);
      if (fit) offer({ kind: "file", path: folder + sep + file }, prefix + file, fit);
    }
  }

  const symbols = new Fuzzy(symbolPart ?? typed);
  const seeksSymbols = symbolPart !== undefined || (typed.length >= SHORTEST_SYMBOL && !/[/. ]/.test(typed));
  for (const { path, names } of seeksSymbols ? definers() : []) {
    const found = names && names.match(symbols.filter);
    if (!found) continue;
    const file = nameBelow(roots, path);
    const place = symbolPart === undefined || pathPart === "" ? 1 : fitOf(file, basename(path));
    for (const name of place ? found : []) {
      offer({ kind: "symbol", path, name }, file, place * symbols.score(name) + BONUS.symbol);
    }
  }
  return best(scored, MOST_MATCHES, ({ score }) => score).map(({ kind, path, name }) => ({ kind, path, name }));
}

export function pathsEndingIn(roots: Roots, listing: Listing, name: string): string[] {
  const parts = name.split(/[/\\]/).filter(Boolean);
  const [ending, last] = [sep + parts.join(sep), parts.at(-1) ?? ""];
  const files = [...listing.folders].filter(([, names]) => names.has(last)).map(([folder]) => join(folder, last));
  const paths = [...(name.endsWith("/") ? [] : files), ...foldersOf(roots, listing)];
  return byStanding(
    roots,
    paths.filter((path) => path.endsWith(ending)),
  );
}

/** Source before tests and the like, and then the shallowest. */
export function byStanding(roots: Roots, paths: string[]): string[] {
  const scoreOf = (name: string): number => STANDING[roleOf(name)] - name.split("/").length / 1000;
  const items = paths.map((path) => ({ path }));
  return best(items, Infinity, ({ path }) => scoreOf(nameBelow(roots, path))).map(({ path }) => path);
}

/** Also those that hold only folders. */
function foldersOf(roots: Roots, listing: Listing): Set<string> {
  const folders = new Set(roots.folders);
  for (let folder of listing.folders.keys()) for (; !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  return folders;
}

import { sep } from "node:path";

/** 1 for files in one folder, and less with each step between their folders. */
export function nearness(a: string, b: string): number {
  let shared = 0;
  for (let index = 0; index < a.length && a[index] === b[index]; index++) if (a[index] === sep) shared = index + 1;
  let steps = 0;
  for (const path of [a, b]) for (let at = path.indexOf(sep, shared); at >= 0; at = path.indexOf(sep, at + 1)) steps++;
  return 1 / (1 + steps / 2);
}

/** The `count` best, with ties broken by path so that the order of indexing does not show. */
export function best<Item extends { path: string }>(
  items: Iterable<Item>,
  count: number,
  score: (item: Item) => number,
): Item[] {
  return Array.from(items, (item) => ({ item, score: score(item) }))
    .sort((a, b) => b.score - a.score || (a.item.path < b.item.path ? -1 : a.item.path > b.item.path ? 1 : 0))
    .slice(0, count)
    .map(({ item }) => item);
}

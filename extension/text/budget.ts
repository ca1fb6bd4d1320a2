/** Of code, for where an estimate will do. */
export const CHARACTERS_PER_TOKEN = 3.5;
/** The control tokens and role names around a message, as in ChatML. Mistral's formats take fewer. */
export const MESSAGE_OVERHEAD = 6;

/**
 * Gives each item with its equal share of `room`, the smallest first, for the caller to cut it down to that. Its size
 * is then asked again, and what it has left of its share goes to the larger ones.
 */
export function* shareOut<Item>(
  items: readonly Item[],
  room: number,
  sizeOf: (item: Item) => number,
): Generator<[item: Item, share: number]> {
  for (const [done, item] of items.toSorted((a, b) => sizeOf(a) - sizeOf(b)).entries()) {
    yield [item, Math.floor(room / (items.length - done))];
    room -= sizeOf(item);
  }
}

/** How much of each need is met, if each uses all that it is given. */
export function fairShares(needs: readonly number[], room: number): number[] {
  const parts = needs.map((size) => ({ size }));
  for (const [part, share] of shareOut(parts, room, ({ size }) => size)) part.size = Math.min(part.size, share);
  return parts.map(({ size }) => size);
}

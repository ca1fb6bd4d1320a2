/** A word in more files than this tells none of them apart, so its list stops growing. */
export const COMMON = 512;
/** A map stalls its thread while it doubles, and many small ones stall it less. */
const SHARDS = 256;

/** From the hash of a word to the numbers of the files that hold it. */
export class Postings {
  /** Most words are in one file, and get no array. */
  private readonly shards = Array.from({ length: SHARDS }, () => new Map<number, number | number[]>());

  add(word: number, file: number): void {
    const shard = this.shards[word % SHARDS]!;
    const files = shard.get(word);
    if (files === undefined) shard.set(word, file);
    else if (typeof files === "number") shard.set(word, [files, file]);
    else if (files.length < COMMON) files.push(file);
  }

  get(word: number): readonly number[] {
    const files = this.shards[word % SHARDS]!.get(word) ?? [];
    return typeof files === "number" ? [files] : files;
  }

  /** Drops all other files, a step for each shard. */
  *keepOnly(isLive: (file: number) => boolean): Generator<void> {
    for (const shard of this.shards) {
      for (const word of shard.keys()) {
        const live = this.get(word).filter(isLive);
        if (live.length === 0) shard.delete(word);
        else shard.set(word, live.length === 1 ? live[0]! : live);
      }
      yield;
    }
  }
}

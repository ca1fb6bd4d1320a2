import TinyQueue from "tinyqueue";

/** Counts the sequences that hold each page. Hands out the lowest free page, so that pages keep to few slabs. */
export class PagePool {
  private readonly holders: number[] = [];
  private readonly free = new TinyQueue<number>();

  get used(): number {
    return this.holders.length - this.free.length;
  }

  take(): number {
    const page = this.free.pop() ?? this.holders.length;
    this.holders[page] = 1;
    return page;
  }

  share(page: number): void {
    this.holders[page]!++;
  }

  drop(page: number): void {
    if (--this.holders[page]! === 0) this.free.push(page);
  }

  isShared(page: number): boolean {
    return this.holders[page]! > 1;
  }
}

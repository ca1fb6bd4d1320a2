import { expect, test } from "vitest";
import { ThreadCount } from "../../engine/cpu/thread-count.ts";

test("the CPU device leaves busy cores alone, and takes them back", () => {
  let [freeCores, last] = [0, { clock: 0, available: 0 }];
  const read = (clock) => (last = { clock, available: last.available + freeCores * (clock - last.clock) });
  const threads = new ThreadCount(8, read);
  const counts = [16, 7.1, 0.2, 3.8, 16].map((free) => {
    freeCores = free;
    return threads.at(last.clock + 1000);
  });
  expect(counts).toEqual([8, 7, 1, 4, 8]);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { SLOTS_PER_SEQUENCE, Snapshots } from "../../engine/gpu/snapshots.ts";
import { JOURNAL } from "../../kernels/mamba/mixer.ts";

const SEQUENCES = 3;
const sequence = fc.nat(SEQUENCES - 1);
const back = fc.oneof(fc.constant(0), fc.nat(100));
const action = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      kind: fc.constant("step"),
      sequence,
      back,
      count: fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 70 })),
      predictions: fc.nat(1),
      mark: fc.constantFrom(undefined, "prompt", "draft"),
    }),
  },
  fc.record({ kind: fc.constant("fork"), sequence, back, other: fc.integer({ min: 1, max: SEQUENCES - 1 }) }),
  fc.record({ kind: fc.constant("release"), sequence, back }),
);

test("every step starts from its own sequence's tokens, in a bounded number of slots", async () => {
  const property = fc.property(fc.array(action, { maxLength: 60, size: "max" }), (actions) => {
    const snapshots = new Snapshots(SEQUENCES);
    const truth = Array.from({ length: SEQUENCES }, () => ({ tokens: [], mark: 0 }));
    // Does to lists of tokens what the kernels do to states.
    const slots = [];
    let fresh = 0;

    for (const { kind, sequence, back, other, count, predictions, mark } of actions) {
      const own = truth[sequence];
      const position = snapshots.find(sequence, Math.max(0, own.tokens.length - back))?.end ?? 0;
      const kept = { tokens: own.tokens.slice(0, position), mark: own.mark <= position ? own.mark : 0 };
      if (kind === "release") {
        snapshots.release(sequence);
        truth[sequence] = { tokens: [], mark: 0 };
      } else if (kind === "fork") {
        snapshots.fork(sequence, (sequence + other) % SEQUENCES, position);
        truth[(sequence + other) % SEQUENCES] = kept;
      } else {
        const tokens = Array.from({ length: count }, () => fresh++);
        const step = { sequence, position, tokens, predictions, mark };
        const { source, destination, replayed, settled } = snapshots.advance(step);
        const { state, journal } = source === undefined ? { state: [], journal: [] } : slots[source];
        const open = [...journal.slice(0, replayed), ...tokens];
        truth[sequence] = { tokens: [...kept.tokens, ...tokens], mark: mark === "prompt" ? position : kept.mark };
        expect([...state, ...open].join()).toBe(truth[sequence].tokens.join());
        expect(destination).toBeLessThan(SEQUENCES * SLOTS_PER_SEQUENCE);
        slots[destination] = { state: [...state, ...open.slice(0, settled)], journal: open.slice(settled) };
        expect(slots[destination].journal.length).toBeGreaterThanOrEqual(Math.min(count, JOURNAL));
        expect(slots[destination].journal.length).toBeLessThanOrEqual(JOURNAL);
      }

      truth.forEach(({ tokens, mark }, index) => {
        for (const point of [tokens.length, mark]) expect(snapshots.find(index, point)?.end ?? 0).toBe(point);
      });
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test("a step from a position that no snapshot reaches is refused", () => {
  const snapshots = new Snapshots(1);
  const step = { sequence: 0, position: 0, tokens: Array(100).fill(7), predictions: 1 };
  snapshots.advance(step);
  expect(() => snapshots.advance({ ...step, position: 99 - JOURNAL })).toThrow("cannot resume at 51");
});

// Kernels finish two neighbouring rows at a time. These put rows that belong together side by side as they load.
import { storedBytes } from "./formats/formats.ts";
import type { RowSource } from "./matrix.ts";

/** Rows of `even` and `odd` by turns. The two must agree in format and shape. */
export function interleave(even: RowSource, odd: RowSource): RowSource {
  const rowBytes = storedBytes(even.format, even.columns);
  return {
    ...even,
    rows: even.rows * 2,
    async read(firstRow: number, rows: number): Promise<Uint8Array> {
      const halves = await Promise.all([even, odd].map((source) => source.read(firstRow / 2, rows / 2)));
      return pickRows(rows, rowBytes, (row) => halves[row % 2]!.subarray((row >> 1) * rowBytes));
    },
  };
}

/** Within each run of `period` rows, makes row j the neighbour of row j + period / 2. */
export function pairHalves(source: RowSource, period: number): RowSource {
  const rowBytes = storedBytes(source.format, source.columns);
  return {
    ...source,
    async read(firstRow: number, rows: number): Promise<Uint8Array> {
      const start = firstRow - (firstRow % period);
      const end = Math.ceil((firstRow + rows) / period) * period;
      const stored = await source.read(start, end - start);
      return pickRows(rows, rowBytes, (row) =>
        stored.subarray(halfPairedRow(firstRow - start + row, period) * rowBytes),
      );
    },
  };
}

/** The row of the source that `pairHalves` puts at `row`. */
export function halfPairedRow(row: number, period: number): number {
  const within = row % period;
  return row - within + (within >> 1) + (within % 2) * (period / 2);
}

function pickRows(rows: number, rowBytes: number, startOf: (row: number) => Uint8Array): Uint8Array {
  const picked = new Uint8Array(rows * rowBytes);
  for (let row = 0; row < rows; row++) picked.set(startOf(row).subarray(0, rowBytes), row * rowBytes);
  return picked;
}

import { FORMATS, storedBytes, type FormatName } from "./formats/formats.ts";
import { repack, rowLayout } from "./formats/repack.ts";
import spanSource from "./formats/span.wgsl";
import type { Gpu, Shader } from "./gpu.ts";

/** Rows of weights in GGUF's layout, read on demand. */
export interface RowSource {
  format: FormatName;
  rows: number;
  columns: number;
  read(firstRow: number, rows: number): Promise<Uint8Array>;
}

/** Neighbouring rows of one format that fit one binding and one dispatch. */
export interface Part {
  buffer: GPUBuffer;
  format: FormatName;
  firstRow: number;
  rows: number;
}

/** Parts and uploads hold a multiple of this many rows, so that no tile or pair of rows straddles two. */
const ROW_STEP = 64;
/** Mat-vec gives four rows to a workgroup, and a dispatch has at most 65,535 of those. */
const MAX_PART_ROWS = 65_535 * 4;
const UPLOAD_BYTES = 16 * 2 ** 20;

/** A weight matrix on the device, still quantized: the rows of several sources, stacked. */
export class Matrix {
  readonly parts: Part[] = [];
  readonly columns: number;
  readonly rows: number = 0;

  /** Allocates only, so that kernels can be compiled and bound while `upload` runs. */
  constructor(
    private readonly gpu: Gpu,
    readonly name: string,
    private readonly sources: readonly RowSource[],
  ) {
    this.columns = sources[0]!.columns;
    for (const { format, rows } of joinEqualFormats(sources)) {
      const rowBytes = rowLayout(format, this.columns).bytes;
      const limit = wholeSteps(Math.min(gpu.maxBindingBytes / rowBytes, MAX_PART_ROWS));
      for (let left = rows; left > 0; left -= limit) {
        const count = Math.min(left, limit);
        this.parts.push({ buffer: gpu.storage(name, count * rowBytes), format, firstRow: this.rows, rows: count });
        this.rows += count;
      }
    }
  }

  /** Streams the weights to the device, holding only a few megabytes of them in host memory at a time. */
  async upload(onBytes: (bytes: number) => void = () => {}): Promise<void> {
    let sourceStart = 0;
    for (const source of this.sources) {
      const limit = wholeSteps(UPLOAD_BYTES / storedBytes(source.format, this.columns));
      for (let done = 0; done < source.rows;) {
        const row = sourceStart + done;
        const part = this.parts.findLast(({ firstRow }) => firstRow <= row)!;
        const count = Math.min(limit, source.rows - done, part.firstRow + part.rows - row);
        const stored = await source.read(done, count);
        const packed = repack(source.format, this.columns, stored);
        // Staging memory is recycled only once its copy has finished.
        await this.gpu.device.queue.onSubmittedWorkDone();
        this.gpu.write(part.buffer, packed, (row - part.firstRow) * (packed.length / count));
        this.gpu.device.queue.submit([]);
        onBytes(stored.length);
        done += count;
      }
      sourceStart += source.rows;
    }
  }

  /** The WGSL through which a kernel reads `part`, once that is bound as `weights`. */
  reader({ format, firstRow, rows }: Part): Shader {
    const { planes, bytes } = rowLayout(format, this.columns);
    const { decoder, constants } = FORMATS[format];
    return {
      sources: [spanSource, ...decoder],
      constants: { ...constants, ...planes, ROW_BYTES: bytes, COLUMNS: this.columns, FIRST_ROW: firstRow, ROWS: rows },
    };
  }
}

function joinEqualFormats(sources: readonly RowSource[]): { format: FormatName; rows: number }[] {
  const runs: { format: FormatName; rows: number }[] = [];
  for (const { format, rows } of sources) {
    const last = runs.at(-1);
    if (last?.format === format) last.rows += rows;
    else runs.push({ format, rows });
  }
  return runs;
}

function wholeSteps(rows: number): number {
  return Math.max(1, Math.floor(rows / ROW_STEP)) * ROW_STEP;
}

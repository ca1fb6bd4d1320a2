import { roundUp } from "../gpu.ts";
import { blockBytes, FORMATS, type FormatName } from "./formats.ts";

/**
 * How one row lies on the device. GGUF blocks have sizes such as 34 and 210 bytes, which a GPU cannot load in aligned
 * pieces. So each field of a row's blocks is gathered into a plane of its own that starts on a 16-byte boundary.
 */
export interface RowLayout {
  bytes: number;
  /** Where in the row each field's plane starts. */
  planes: Record<string, number>;
}

export function rowLayout(format: FormatName, columns: number): RowLayout {
  const { weights, fields } = FORMATS[format];
  const layout: RowLayout = { bytes: 0, planes: {} };
  for (const [field, size] of Object.entries(fields)) {
    layout.planes[field] = layout.bytes;
    layout.bytes += roundUp((columns / weights) * size, 16);
  }
  return layout;
}

/** Turns whole rows from GGUF's layout into the device's. */
export function repack(format: FormatName, columns: number, stored: Uint8Array): Uint8Array {
  const fields = Object.entries(FORMATS[format].fields);
  if (fields.length === 1) return stored;

  const layout = rowLayout(format, columns);
  const blocks = columns / FORMATS[format].weights;
  const stride = blockBytes(format);
  const rows = stored.length / (blocks * stride);
  const source = new DataView(stored.buffer, stored.byteOffset, stored.length);
  const target = new DataView(new ArrayBuffer(rows * layout.bytes));
  for (let row = 0; row < rows; row++) {
    let from = row * blocks * stride;
    for (const [field, size] of fields) {
      gather(source, from, stride, target, row * layout.bytes + layout.planes[field]!, size, blocks);
      from += size;
    }
  }
  return new Uint8Array(target.buffer);
}

/** Copies `count` fields that lie `stride` apart so that they are adjacent. A field is one half or whole words. */
function gather(
  source: DataView,
  from: number,
  stride: number,
  target: DataView,
  to: number,
  size: number,
  count: number,
): void {
  for (let block = 0; block < count; block++, from += stride, to += size) {
    if (size === 2) target.setUint16(to, source.getUint16(from, true), true);
    else for (let i = 0; i < size; i += 4) target.setInt32(to + i, source.getInt32(from + i, true), true);
  }
}

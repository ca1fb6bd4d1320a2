import { open } from "node:fs/promises";
import { storedBytes, type FormatName } from "../../kernels/formats/formats.ts";
import type { RowSource } from "../../kernels/matrix.ts";

export async function readRange(path: string, start: number, length: number): Promise<Buffer> {
  await using file = await open(path);
  const buffer = Buffer.allocUnsafeSlow(length);
  for (let done = 0; done < length;) {
    const { bytesRead } = await file.read(buffer, done, length - done, start + done);
    if (bytesRead === 0) throw new Error(`${path} is cut short. Download it again.`);
    done += bytesRead;
  }
  return buffer;
}

/** A tensor that lies in a file from byte `start` on. */
export function rowsInFile(path: string, start: number, format: FormatName, rows: number, columns: number): RowSource {
  const rowBytes = storedBytes(format, columns);
  return { format, rows, columns, read: (first, count) => readRange(path, start + first * rowBytes, count * rowBytes) };
}

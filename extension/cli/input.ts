import { createReadStream } from "node:fs";
import { explain } from "../../engine/explain.ts";

const MAX_BYTES = 256 * 2 ** 20;

/** The text of a file, or of standard input, without its BOM. */
export async function readText(path?: string): Promise<string> {
  try {
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of (path === undefined ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > MAX_BYTES) throw new Error("it is larger than 256 MiB. Give a part of it");
      chunks.push(chunk);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    throw explain(`Cannot read ${path ?? "standard input"}`, error);
  }
}

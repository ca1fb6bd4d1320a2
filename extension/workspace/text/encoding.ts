import { isUtf8 } from "node:buffer";
import { withLf } from "./lines.ts";

/** Turns a file's bytes into a string and back without loss. A BOM is the string's first character. */
export interface Encoding {
  decode(bytes: Buffer): string;
  encode(raw: string): Buffer;
}

const builtIn = (name: BufferEncoding): Encoding => ({
  decode: (bytes) => bytes.toString(name),
  encode: (raw) => Buffer.from(raw, name),
});

const UTF_8 = builtIn("utf8");
const UTF_16LE = builtIn("utf16le");
const UTF_16BE: Encoding = {
  decode: (bytes) => UTF_16LE.decode(Buffer.from(bytes).swap16()),
  encode: (raw) => UTF_16LE.encode(raw).swap16(),
};

/** CP1252, Shift-JIS or the like, which the bytes cannot tell apart. Each byte is one character. */
export const UNKNOWN = builtIn("latin1");

export const BOM = "\uFEFF";

export function encodingOf(bytes: Buffer): Encoding {
  const mark = bytes.length >= 2 && bytes.length % 2 === 0 && bytes.readUInt16BE();
  if (mark === 0xfffe) return UTF_16LE;
  if (mark === 0xfeff) return UTF_16BE;
  return isUtf8(bytes) ? UTF_8 : UNKNOWN;
}

/** As features see it. Bytes in an unknown encoding are U+FFFD. */
export function textOf(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  return withLf((encoding === UNKNOWN ? UTF_8 : encoding).decode(bytes)).replace(/^\uFEFF/, "");
}

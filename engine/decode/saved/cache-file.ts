// A saved cache is what the device wrote, then its tokens, then a footer. The device's part comes first, since
// llama.cpp reads and writes only from the start of a file.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { appendFile, open } from "node:fs/promises";
import { crc32 } from "node:zlib";

/** Raise it when this layout changes, or what a device writes. */
const VERSION = 1;

/** The footer: who it is for, the number of tokens, whether it can be cut, and a checksum of all that comes before. */
const [OWNER, LENGTH, CAN_BE_CUT, FOOTER_BYTES] = [0, 32, 36, 44];

export interface Contents {
  tokens: Uint32Array;
  /** Whether a prompt that shares only some of the tokens can use it. */
  canBeCut: boolean;
}

/** Stands for everything that must be the same for a file to be of use. */
export function ownerOf(identity: unknown): Buffer {
  return createHash("sha256")
    .update(JSON.stringify([VERSION, identity]))
    .digest();
}

/** Completes a file that holds the device's part. */
export async function seal(path: string, owner: Buffer, { tokens, canBeCut }: Contents): Promise<void> {
  const footer = Buffer.alloc(FOOTER_BYTES);
  owner.copy(footer, OWNER);
  footer.writeUInt32LE(tokens.length, LENGTH);
  footer.writeUInt32LE(Number(canBeCut), CAN_BE_CUT);
  const tail = Buffer.concat([new Uint8Array(tokens.buffer), footer]);
  tail.writeUInt32LE(crc32(tail.subarray(0, -4), await checksum(path)), tail.length - 4);
  await appendFile(path, tail);
}

/** Reads only the end of the file, and trusts it until `verify`. */
export async function readContents(path: string, owner: Buffer): Promise<Contents> {
  await using file = await open(path);
  const { size } = await file.stat();
  const { buffer: footer } = await file.read(Buffer.alloc(FOOTER_BYTES), {
    position: Math.max(0, size - FOOTER_BYTES),
  });
  if (!owner.equals(footer.subarray(OWNER, LENGTH)))
    throw new Error("it is cut short, or for another model or version");
  const position = size - FOOTER_BYTES - 4 * footer.readUInt32LE(LENGTH);
  if (position < 0) throw new Error("it is damaged");
  const { buffer: tokens } = await file.read(new Uint32Array(footer.readUInt32LE(LENGTH)), { position });
  return { tokens, canBeCut: footer.readUInt32LE(CAN_BE_CUT) === 1 };
}

export async function verify(path: string): Promise<void> {
  // Any bytes that are followed by their own CRC-32 have this one.
  if ((await checksum(path)) !== 0x2144df1c) throw new Error("it is damaged");
}

async function checksum(path: string): Promise<number> {
  let sum = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 22 })) sum = crc32(chunk as Buffer, sum);
  return sum;
}

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { readKeys } from "./gguf-keys.ts";
import { readGguf, type Gguf } from "./gguf-reader.ts";

export interface GgufPart extends Gguf {
  path: string;
  /** What an error calls it. */
  subject: string;
}

const PART_NAME = /-(\d{5})-of-(\d{5})\.gguf$/;

const splitKeys = z.object({
  no: z.int().nonnegative().default(0),
  count: z.int().nonnegative().max(99_999).default(1),
  "tensors.count": z.int().optional(),
});

/** Where a file stands among its model's parts. `no` counts from 0. */
export function readSplit({ metadata }: Gguf): z.infer<typeof splitKeys> {
  return readKeys(metadata, "split.", splitKeys, "its metadata");
}

/** The names of all the parts, in order, given the name of any one. A whole file is its own only part. */
export function partNames(name: string): string[] {
  const count = PART_NAME.exec(name)?.[2];
  if (!Number(count)) return [name];
  return Array.from({ length: Number(count) }, (_, index) =>
    name.replace(PART_NAME, `-${String(index + 1).padStart(5, "0")}-of-${count}.gguf`),
  );
}

/** The header of the file at `path`, and those of the later parts, which lie beside it as llama.cpp names them. */
export async function readParts(path: string): Promise<GgufPart[]> {
  const first = await readGguf(path);
  const split = readSplit(first);
  const parts = [{ ...first, path, subject: "it" }];
  if (split.count <= 1) return parts;

  const paths = partNames(path);
  if (paths.length !== split.count || paths[split.no] !== path) {
    const ending = `-${String(split.no + 1).padStart(5, "0")}-of-${String(split.count).padStart(5, "0")}.gguf`;
    throw new Error(`it is part ${split.no + 1} of ${split.count}, and renamed. Give it a name that ends in ${ending}`);
  }
  if (split.no > 0) throw new Error(`it is part ${split.no + 1} of ${split.count}. Give ${basename(paths[0]!)}`);

  for (const path of paths.slice(1)) {
    const subject = `its part ${basename(path)}`;
    if (!existsSync(path)) throw new Error(`${subject} is missing. Download that into the same folder`);
    const part = await readGguf(path).catch((error: Error) => {
      throw new Error(
        error.message.replace(/^its?/, (word) => (word === "it" ? subject : `${subject}'s`)),
        { cause: error },
      );
    });
    const own = readSplit(part);
    if (own.no !== parts.length || own.count !== split.count || own["tensors.count"] !== split["tensors.count"]) {
      throw new Error(`${subject} belongs to another file. Download it again`);
    }
    parts.push({ ...part, path, subject });
  }
  return parts;
}

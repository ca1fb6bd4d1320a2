import { stat } from "node:fs/promises";
import { partNames } from "./gguf-parts.ts";
import { ModelFile } from "./model-file.ts";

/** What a file's header tells of whether and where the model can run. */
export type Outline = Pick<ModelFile, "config" | "bytes" | "llamaCppObstacle">;

/** Reading a header takes a tenth of a second, so what it showed is kept until the file changes. */
const outlines = new Map<string, { version: string; outline: Promise<Outline> }>();

/** Rejects with the bare cause. */
export async function outlineOf(path: string): Promise<Outline> {
  const version = JSON.stringify(await statParts(path));
  if (outlines.get(path)?.version !== version) {
    const outline = ModelFile.open(path).then(
      ({ config, bytes, llamaCppObstacle }) => ({ config, bytes, llamaCppObstacle }),
      ({ cause }: { cause: Error }) => Promise.reject(cause),
    );
    outlines.set(path, { version, outline });
  }
  return outlines.get(path)!.outline;
}

/** Rejects if a part is missing. `changed` also follows a change of permissions. */
export async function statParts(path: string): Promise<{ bytes: number; changed: number }> {
  const parts = await Promise.all(partNames(path).map((part) => stat(part)));
  return {
    bytes: parts.reduce((sum, { size }) => sum + size, 0),
    changed: Math.max(...parts.map(({ ctimeMs }) => ctimeMs)),
  };
}

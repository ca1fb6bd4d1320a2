import { createHash } from "node:crypto";
import { readFile, rm, writeFile } from "node:fs/promises";

/** Runs `make` unless the file `stamp` says that it has run to its end for these packages and the files in `recipe`. */
export async function unlessMade(stamp: string, recipe: string[], make: () => unknown): Promise<void> {
  const inputs = await Promise.all(["package-lock.json", ...recipe].map((path) => readFile(path)));
  const digest = createHash("sha256").update(Buffer.concat(inputs)).digest("hex");
  if (digest === (await readFile(stamp, "utf8").catch(() => undefined))) return;
  await rm(stamp, { force: true });
  await make();
  await writeFile(stamp, digest);
}

import { gistOf } from "../lines.ts";
import { isElision } from "../reply/elision.ts";
import { rewrite } from "../rewrite.ts";
import { warned, type File, type LineRange, type Rewritten, type Work } from "../work.ts";

/** Has the model rewrite `region`, and checks that the `wanted` lines have come through. */
export async function mergeByModel(
  work: Work,
  file: File,
  region: LineRange | undefined,
  instruction: string,
  wanted: string[],
): Promise<Rewritten> {
  if (!region)
    throw new Error(`Nothing in ${file.name} resembles this code. Select the lines that it is for, or insert it.`);
  const result = await rewrite(work, { ...file, region }, instruction, { other: wanted });
  const present = new Set(gistOf(result.text.split("\n")));
  const missing = gistOf(wanted).filter((line) => !present.has(line) && !isElision(line));
  if (missing.length > 0 && result.text === file.text) {
    throw new Error(
      `The model did not fit this code into ${file.name}. Select the lines that it replaces, or insert it.`,
    );
  }
  const count = missing.length === 1 ? "a line" : `${missing.length} lines`;
  return warned(result, missing[0] && `The model left out or altered ${count} of the block, first "${missing[0]}".`);
}

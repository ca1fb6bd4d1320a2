import { isAbsolute } from "node:path";
import { whyExcluded } from "../workspace/exclusion.ts";
import type { Cursor } from "./cursor.ts";

const MAX_LINE_LENGTH = 2000;

/** Why the model is not to be asked about `cursor` at all, if it is not. */
export async function whyRefused({ path, root, lines, line }: Cursor): Promise<string | undefined> {
  const text = lines.at(line)!;
  if (text.length > MAX_LINE_LENGTH) return `the line is longer than ${MAX_LINE_LENGTH} characters`;
  if (text.includes("\0")) return "the file is binary";
  return isAbsolute(path) ? whyExcluded(path, root) : undefined;
}

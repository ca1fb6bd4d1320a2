import { join } from "node:path";
import { shareOut } from "../text/budget.ts";
import { wholeSlice } from "../text/shorten.ts";
import { partsBelow } from "./ignore-rules.ts";
import { rootHolding } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

const FILE = "AGENTS.md";
/** About 4,000 tokens. */
const MOST_CHARACTERS = 16_000;

/** What a repository asks of the assistants that work in it. */
export interface Instructions {
  /** Ready for a prompt, each file under a heading. Empty if there are none. */
  text: string;
  /** The files that `text` comes from. */
  paths: string[];
  /** What was left out, and why. */
  notice?: string;
}

export interface InstructionOptions {
  /** The file being worked on. Its instructions are those of the folders that hold it, and not of every root. */
  near?: string;
  /** For all of the files together, without their headings. */
  mostCharacters?: number;
}

/** The workspace's AGENTS.md files, the outermost first. One that cannot be read is named in the notice. */
export async function readInstructions(workspace: Workspace, options: InstructionOptions = {}): Promise<Instructions> {
  const notices: string[] = [];
  const found: { path: string; name: string; text: string }[] = [];
  for (const path of candidates(workspace.roots, options.near)) {
    const name = workspace.nameOf(path);
    const text = await workspace.read(path).catch((error: Error) => void notices.push(error.message));
    if (text?.trim()) found.push({ path, name, text: text.trim() });
  }

  const room = Math.min(options.mostCharacters ?? Infinity, MOST_CHARACTERS);
  for (const [file, share] of shareOut(found, room, ({ text }) => text.length)) {
    if (file.text.length > share) notices.push(`${file.name} is too long, so only its start was sent.`);
    file.text = startOf(file.text, share);
  }
  return {
    text: found.map(({ name, text }) => `Instructions from the repository's ${name}:\n\n${text}`).join("\n\n"),
    paths: found.map(({ path }) => path),
    ...(notices.length > 0 && { notice: notices.join(" ") }),
  };
}

function candidates(roots: readonly string[], near: string | undefined): string[] {
  if (near === undefined) return roots.map((root) => join(root, FILE));
  const root = rootHolding(roots, near);
  if (root === undefined) return [];
  const parts = partsBelow(root, near);
  return parts.map((_, depth) => join(root, ...parts.slice(0, depth), FILE));
}

/** Whole lines where there are any, and never half a character. */
function startOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const lineEnd = text.lastIndexOf("\n", length);
  return lineEnd > length / 2 ? text.slice(0, lineEnd) : wholeSlice(text, 0, length);
}

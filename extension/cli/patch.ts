import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { styleText } from "node:util";
import { readDiskFile } from "../workspace/disk/disk-file.ts";
import { confine } from "../workspace/place.ts";
import { rebase } from "../workspace/rebase.ts";
import { rewrite } from "../workspace/text/rewrite.ts";
import type { Change, Workspace } from "../workspace/workspace.ts";
import { spelledOut } from "./terminal.ts";

const COLOURS: Record<string, "green" | "red" | "cyan" | undefined> = { "+": "green", "-": "red", "@": "cyan" };

/**
 * A unified diff of the file's own bytes, so that `git apply` takes it whatever their encoding and line ends. It has no
 * `diff --git` line, with which git would look for the file from the repository's top and not from where it runs.
 */
export async function patchOf(workspace: Workspace, change: Change): Promise<Buffer> {
  const place = await confine(workspace.roots, change.path);
  const file = await readDiskFile(place);
  const before = file?.bytes ?? Buffer.alloc(0);
  const after = rewrite(place.name, before, rebase(place.name, change, file?.text).after ?? "");
  // Git does not write through a link.
  const name = workspace.nameOf(place.target);
  const [from, to] = [file ? `a/${name}` : "/dev/null", `b/${name}`];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(
    from,
    to,
    before.toString("latin1"),
    after.toString("latin1"),
    undefined,
    undefined,
    options,
  );
  return Buffer.from(patch, "latin1");
}

export function forTerminal(patch: Buffer): string {
  const lines = spelledOut(patch.toString().replaceAll("\r\n", "\n")).split("\n");
  const coloured = (line: string): string => {
    const colour = COLOURS[line.charAt(0)];
    return colour ? styleText(colour, line) : line;
  };
  return lines.map(coloured).join("\n");
}

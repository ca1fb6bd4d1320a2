import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { folderWith } from "../support/sandbox.ts";

export const latin1 = (text) => Buffer.from(text, "latin1");

/** A workspace of `files`, whose roots are `roots` below a temporary folder. */
export function workspaceWith(files, roots = ["."]) {
  const folder = folderWith(files);
  const workspace = new DiskWorkspace(roots.map((root) => join(folder, root)));
  /** The change that replaces `search` in the file `name`, as it is now. */
  const change = async (name, search, replacement) => {
    const path = await workspace.resolve(name);
    const before = await workspace.read(path);
    return { path, before, after: before === undefined ? replacement : before.replace(search, replacement) };
  };
  return {
    workspace,
    change,
    at: (name) => join(folder, name),
    bytes: (name) => readFileSync(join(folder, name)),
    edit: async (...args) => workspace.apply([await change(...args)]),
    /** Every name below the folder, with its mode and bytes. */
    snapshot: () =>
      readdirSync(folder, { recursive: true }).map((name) => {
        const stats = lstatSync(join(folder, name));
        return [name, stats.mode, stats.isFile() && readFileSync(join(folder, name), "hex")];
      }),
  };
}

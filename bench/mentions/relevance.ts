import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { WorkspaceMentions } from "../../extension/chat/mentions/workspace-mentions.ts";
import { WorkspaceContext } from "../../extension/context/workspace-context.ts";
import { CHARACTERS_PER_TOKEN } from "../../extension/text/budget.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { share } from "../completion/statistics.ts";
import { rankWindows } from "./baseline.ts";
import { git } from "../git.ts";
import { latestCommits, type Place } from "./commits.ts";

const BUDGETS = [1000, 4000, 16_000, 200_000];

/** How one way of packing did on one commit. `files` and `places` are the shares of the commit's that it quotes. */
export interface Trial {
  way: "@repo" | "BM25";
  budget: number;
  files: number;
  places: number;
  tokens: number;
}

export const countTokens = (text: string): Promise<number> =>
  Promise.resolve(Math.ceil(text.length / CHARACTERS_PER_TOKEN));

/** Asks with each commit's subject, in a copy of its parent. */
export async function tryCommits(repository: string, count: number): Promise<Trial[]> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "galerne-mentions-")));
  const root = join(scratch, "tree");
  mkdirSync(root);
  const context = new WorkspaceContext(resolve("dist"));
  const mentions = new WorkspaceMentions({ workspace: new DiskWorkspace([root]), context: () => context });
  const trials: Trial[] = [];
  try {
    for (const { parent, subject, places } of latestCommits(repository, count)) {
      git(repository, ["--work-tree", root, "read-tree", "--reset", "-u", parent], {
        GIT_INDEX_FILE: join(scratch, "index"),
      });
      await context.setRoots([root]);
      const windows = await rankWindows(root, subject);
      for (const budget of BUDGETS) {
        const [pack] = await mentions.attach(`@repo ${subject.replaceAll("@", "")}`, { tokens: budget, countTokens });
        let room = budget * CHARACTERS_PER_TOKEN;
        const plain = windows.filter(({ length }) => length <= room && (room -= length) >= 0).join("");
        trials.push({ way: "@repo", budget, ...(await judge(pack!.text, places)) });
        trials.push({ way: "BM25", budget, ...(await judge(plain, places)) });
      }
    }
  } finally {
    context.dispose();
    rmSync(scratch, { recursive: true });
  }
  return trials;
}

/** By the headings of the quoted code. The map does not count. */
async function judge(text: string, places: Place[]): Promise<Omit<Trial, "way" | "budget">> {
  const quoted = [...text.matchAll(/^File (.+?):(\d+)(?:-(\d+))?/gm)].map(([, name, from, to = from]) => ({
    name,
    from: Number(from),
    to: Number(to),
  }));
  const names = [...new Set(places.map(({ name }) => name))];
  const isQuoted = ({ name, line }: Place): boolean =>
    quoted.some((it) => it.name === name && it.from <= line && line <= it.to);
  return {
    files: share(names, (name) => quoted.some((it) => it.name === name)),
    places: share(places, isQuoted),
    tokens: await countTokens(text),
  };
}

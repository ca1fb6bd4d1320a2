import { resolve } from "node:path";
import prettyBytes from "pretty-bytes";
import { WorkspaceMentions } from "../../extension/chat/mentions/workspace-mentions.ts";
import { WorkspaceContext } from "../../extension/context/workspace-context.ts";
import { DiskWorkspace } from "../../extension/workspace/disk/disk-workspace.ts";
import { percentile } from "../completion/statistics.ts";
import { describeMachine } from "../machine.ts";
import { countTokens } from "./relevance.ts";

const QUESTIONS = [
  "How are HTTP redirects followed, and when is the body sent again?",
  "Where is the cache of parsed templates invalidated?",
  "Why does readFile return an error for a directory?",
  "How is a Unicode string normalized before it is compared?",
  "What limits the number of open connections?",
];
const NAMES = ["readme", "parseconfig", "http/client", "newrequest", "zzqx"];

/** The caller's times in ms, with the real worker. */
export async function timeMentions(roots: string[]): Promise<Record<string, { median: number; most: number }>> {
  const context = new WorkspaceContext(resolve("dist"), { onNotice: (notice) => console.error(notice) });
  const mentions = new WorkspaceMentions({ workspace: new DiskWorkspace(roots), context: () => context });
  const rows: Record<string, { median: number; most: number }> = {};
  const time = async (name: string, inputs: string[], run: (input: string) => Promise<unknown>): Promise<void> => {
    const times: number[] = [];
    for (const input of inputs) {
      const start = performance.now();
      await run(input);
      times.push(Math.round(performance.now() - start));
    }
    rows[name] = { median: percentile(times, 50), most: Math.max(...times) };
  };
  const ask = (tokens: number) => (question: string) => mentions.attach(`@repo ${question}`, { tokens, countTokens });

  await time("indexing", [""], () => context.setRoots(roots));
  const peak = async (): Promise<string> => prettyBytes((await context.usage())!.peakBytes);
  const indexed = await peak();
  await time("the first @repo", ["What is this?"], ask(4000));
  for (const tokens of [4000, 200_000]) await time(`@repo, ${tokens} tokens`, QUESTIONS, ask(tokens));
  const keystrokes = NAMES.flatMap((name) => [...name].map((_, index) => name.slice(0, index + 1)));
  await time("suggestions, for each key", keystrokes, (typed) => mentions.suggest(typed));
  const { files } = (await context.pack({ question: "", characters: 0, codeShare: 0 }))!;
  console.log(describeMachine());
  console.log(`${files} files. Worker's peak memory ${indexed} once indexed, and ${await peak()} at the end`);
  context.dispose();
  return rows;
}

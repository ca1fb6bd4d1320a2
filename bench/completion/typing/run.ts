import { Random } from "../../seeded/random.ts";
import { BEST_CLIENT_FLAGS, BestClient } from "../clients/best-client.ts";
import type { Client } from "../clients/client.ts";
import { galerneClient, withGalerne } from "../clients/galerne.ts";
import { withLlamaServer } from "../clients/llama-server.ts";
import { LLAMA_VSCODE_FLAGS, LlamaVscode } from "../clients/llama-vscode.ts";
import { Prompter } from "../clients/prompter.ts";
import type { Options } from "../options.ts";
import { withProgress, type Report } from "../report.ts";
import { readRepository } from "../repository.ts";
import { account, type KeystrokeSample } from "./accounting.ts";
import { replay } from "./replay.ts";
import { typingScript, type Visit } from "./script.ts";
import { summarize } from "./summary.ts";

export async function runTyping(folders: string[], options: Options & { runs: number }): Promise<Report> {
  const repositories = folders.map(readRepository);
  const script = typingScript(repositories, options.runs, options.seed);
  const prompter = await Prompter.open(options.model);
  const gaps = script.flatMap(({ keystrokes }) => keystrokes.map(({ gapMs }) => gapMs));
  const seconds = Math.round(gaps.reduce((sum, gap) => sum + gap) / 1000);
  const files = new Set(script.map(({ cursor }) => cursor.path)).size;
  const notes = [`${gaps.length} keystrokes in ${seconds} s, in ${script.length} runs of lines from ${files} files.`];
  console.error(notes[0]);

  const samples: Record<string, KeystrokeSample[]> = {};
  for (const arm of options.arms) {
    if (arm === "galerne") {
      samples[arm] = await withGalerne(options, async (galerne) => {
        await galerne.context.setRoots(repositories.map(({ root }) => root));
        return measure(arm, script, galerneClient(galerne));
      });
    } else if (arm === "best-client") {
      samples[arm] = await withLlamaServer(options, BEST_CLIENT_FLAGS, (server) =>
        measure(arm, script, new BestClient(server, prompter)),
      );
    } else if (prompter.format.name === "prefix-only") {
      notes.push("llama.vscode is not applicable: the model has no fill-in-the-middle markers.");
    } else {
      samples[arm] = await withLlamaServer(options, LLAMA_VSCODE_FLAGS, (server) =>
        measure(arm, script, new LlamaVscode(server, new Random(options.seed))),
      );
    }
  }
  return { markdown: `${summarize(samples)}\n\n${notes.join(" ")}`, samples };
}

async function measure(arm: string, script: Visit[], client: Client): Promise<KeystrokeSample[]> {
  const opened = new Set<string>();
  const visits = withProgress(arm, script, async (visit) => {
    const { path, lines } = visit.cursor;
    if (!opened.has(path)) client.open?.(path, lines.join("\n"));
    opened.add(path);
    return account(await replay(visit, client));
  });
  return (await visits.finally(() => client.dispose?.())).flat();
}

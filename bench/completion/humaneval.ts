import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { Completer } from "../../extension/completion/completer.ts";
import type { Cursor } from "../../extension/completion/cursor.ts";
import { Random } from "../seeded/random.ts";
import { BEST_CLIENT_FLAGS, BestClient, GREEDY_LINE } from "./clients/best-client.ts";
import { isRight, type Answer } from "./clients/client.ts";
import { toAnswer, withGalerne, type Galerne } from "./clients/galerne.ts";
import { withLlamaServer, type LlamaServer } from "./clients/llama-server.ts";
import { Prompter } from "./clients/prompter.ts";
import type { Options } from "./options.ts";
import { percent, table, withProgress, type Report } from "./report.ts";
import { sample, share } from "./statistics.ts";

const TASK = z.object({ task_id: z.string(), prompt: z.string(), suffix: z.string(), canonical_solution: z.string() });
type Task = z.infer<typeof TASK>;

interface TaskSample {
  task: string;
  target: string;
  answer: Answer;
  isRight: boolean;
}

export async function runHumanEval(file: string, options: Options & { tasks?: number }): Promise<Report> {
  const rows = gunzipSync(readFileSync(file)).toString().trim().split("\n");
  const chosen = new Set(sample(rows, options.tasks ?? Infinity, new Random(options.seed)));
  // In the file's order, since the tasks of one problem share most of their prompts.
  const tasks = rows.filter((row) => chosen.has(row)).map((row) => TASK.parse(JSON.parse(row)));
  const prompter = await Prompter.open(options.model);

  const samples: Record<string, TaskSample[]> = {};
  for (const arm of options.arms) {
    const measure = (ask: (task: Task) => Promise<Answer>): Promise<TaskSample[]> =>
      withProgress(arm, tasks, async (task) => {
        const [answer, target] = [await ask(task), task.canonical_solution];
        return { task: task.task_id, target, answer, isRight: isRight(cursorIn(task), answer, target) };
      });
    samples[arm] = await (arm === "galerne"
      ? withGalerne(options, (galerne) => measure((task) => askGalerne(galerne, task)))
      : withLlamaServer(options, BEST_CLIENT_FLAGS, (server) =>
          measure((task) =>
            arm === "bare-model"
              ? askBareModel(server, prompter, task)
              : new BestClient(server, prompter).suggest(cursorIn(task)),
          ),
        ));
  }
  const results = Object.entries(samples).map(([arm, all]) => [
    arm,
    percent(share(all, ({ isRight }) => isRight)),
    percent(share(all, ({ answer }) => answer.text !== "")),
  ]);
  return { markdown: table([[`${tasks.length} tasks`, "Exact match", "Shown"], ...results]), samples };
}

/** In the first column, since the indentation is part of the answer. */
function cursorIn({ prompt, suffix }: Task): Cursor & { lines: string[] } {
  return { path: "task.py", lines: `${prompt}\n${suffix}`.split("\n"), line: prompt.split("\n").length - 1, column: 0 };
}

async function askBareModel(server: LlamaServer, prompter: Prompter, { prompt, suffix }: Task): Promise<Answer> {
  const request = { ...GREEDY_LINE, prompt: prompter.plain(prompt, suffix), stop: ["\n"] };
  const { content, timings } = await server.post("/completion", request);
  return { text: content, replaces: 0, computedTokens: timings!.prompt_n };
}

async function askGalerne({ provider, context, budget }: Galerne, task: Task): Promise<Answer> {
  const cursor = cursorIn(task);
  context.open(cursor.path, cursor.lines.join("\n"));
  const completer = new Completer(provider, context, budget, { mayWorkAhead: () => false });
  await completer.prepare(cursor);
  const answer = toAnswer(await completer.suggest(cursor, {}));
  completer.stop();
  context.close(cursor.path);
  return answer;
}

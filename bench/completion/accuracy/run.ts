import { basename } from "node:path";
import { BUDGETS } from "../../../extension/completion/budget.ts";
import { BEST_CLIENT_FLAGS, BestClient } from "../clients/best-client.ts";
import { isRight, type Answer } from "../clients/client.ts";
import { withGalerne } from "../clients/galerne.ts";
import { withLlamaServer } from "../clients/llama-server.ts";
import { Prompter } from "../clients/prompter.ts";
import type { Options } from "../options.ts";
import { withProgress, type Report } from "../report.ts";
import { readRepository } from "../repository.ts";
import { ABLATIONS, askGalerne } from "./ask-galerne.ts";
import { summarize, type CursorSample } from "./summary.ts";
import { chooseTrials, cursorAt, type Trial } from "./trials.ts";

export interface AccuracyOptions extends Options {
  lines: number;
  crossFileLines: number;
  budget?: Options["device"];
  ablate?: boolean;
}

const NOTE =
  "Silence counts as wrong. A lead is the ratio to the best client, with a 95% interval from a paired bootstrap by " +
  "line. The source `server` needs an editor, and is not measured.";

export async function runAccuracy(folders: string[], options: AccuracyOptions): Promise<Report> {
  const { lines, crossFileLines, seed } = options;
  const trials = folders.flatMap((folder) => chooseTrials(readRepository(folder), lines, crossFileLines, seed));
  const samples: Record<string, CursorSample[]> = {};
  const record = (arm: string, trial: Trial, answers: Answer[]): void => {
    (samples[arm] ??= []).push(...answers.map((answer, index) => judge(trial, index, answer)));
  };

  if (options.arms.includes("best-client")) {
    const prompter = await Prompter.open(options.model);
    await withLlamaServer(options, BEST_CLIENT_FLAGS, (server) =>
      withProgress("best-client", trials, async (trial) => {
        const answers: Answer[] = [];
        for (const { column } of trial.cursors) {
          answers.push(await new BestClient(server, prompter).suggest(cursorAt(trial, column)));
        }
        record("best-client", trial, answers);
      }),
    );
  }
  if (options.arms.includes("galerne")) {
    const variants = {
      galerne: { budget: options.budget && BUDGETS[options.budget] },
      ...(options.ablate && ABLATIONS),
    };
    let root: string | undefined;
    await withGalerne(options, (galerne) =>
      withProgress("galerne", trials, async (trial) => {
        if (root !== trial.file.root) await galerne.context.setRoots([(root = trial.file.root)]);
        const answers = await askGalerne(galerne, trial, variants);
        for (const variant in answers) record(variant, trial, answers[variant]!);
      }),
    );
  }
  return { markdown: `${summarize(samples)}\n\n${NOTE}`, samples };
}

function judge(trial: Trial, index: number, answer: Answer): CursorSample {
  const { file, line, isExtra } = trial;
  const { column, usesForeignName } = trial.cursors[index]!;
  const target = file.lines[line]!;
  return {
    repository: basename(file.root),
    place: `${file.path}:${line + 1}`,
    typed: target.slice(0, column),
    target,
    isExtra,
    usesForeignName,
    answer,
    isRight: isRight(cursorAt(trial, column), answer, target),
  };
}

import { Command, Option } from "commander";
import { resolve } from "node:path";
import { wholeNumberFrom } from "../../extension/cli/numbers.ts";
import { runAccuracy } from "./accuracy/run.ts";
import { runHumanEval } from "./humaneval.ts";
import type { Arm, Options } from "./options.ts";
import { print, type Report } from "./report.ts";
import { runTyping } from "./typing/run.ts";

const program = new Command("bench:completion").description("Compares Galerne with clients of llama-server.");

subcommand("typing", ["galerne", "best-client", "llama.vscode"], runTyping)
  .description("replays timed typing, and measures how soon each keystroke is answered")
  .argument("<repositories...>")
  .option("--runs <count>", "runs of two or three lines to type, about 20 s each", wholeNumberFrom(1), 5);

subcommand("accuracy", ["best-client", "galerne"], runAccuracy)
  .description("measures first-line exact match, untimed")
  .argument("<repositories...>")
  .option("--lines <count>", "lines of each repository, with three cursors on each", wholeNumberFrom(1), 25)
  .option(
    "--cross-file-lines <count>",
    "further lines of each that use a name from another file",
    wholeNumberFrom(0),
    0,
  )
  .addOption(new Option("--budget <kind>", "give Galerne the prompt of that device").choices(["cpu", "gpu"]))
  .option("--ablate", "also run Galerne with each source of context alone, and with features off");

subcommand("humaneval", ["bare-model", "best-client", "galerne"], runHumanEval)
  .description("measures exact match on HumanEval-Infilling")
  .argument("<file>", "the single-line tasks, as .jsonl.gz")
  .option("--tasks <count>", "a seeded subset of this size (default: all)", wholeNumberFrom(1));

await program.parseAsync().catch((error: Error) => program.error(`error: ${error.message}`));

function subcommand<Input, Own extends Options>(
  name: string,
  arms: Arm[],
  run: (input: Input, options: Own) => Promise<Report>,
): Command {
  return program
    .command(name)
    .requiredOption("--model <file>", "the GGUF file that every arm runs", (path) => resolve(path))
    .option("--llama-server <file>", "the program that the baselines run on")
    .addOption(new Option("--device <kind>", "where every arm runs").choices(["cpu", "gpu"]).default("cpu"))
    .addOption(new Option("--arms <names...>", "what to measure").choices(arms).default(arms))
    .option("--seed <number>", "chooses the samples", wholeNumberFrom(0), 1)
    .option("--json <file>", "where to save every sample")
    .action(async (input: Input, options: Own) => print(await run(input, options), { ...options, input }));
}

import { Command, Option } from "commander";
import { resolve } from "node:path";
import { wholeNumberFrom } from "../../extension/cli/numbers.ts";
import { compileRuntime, startRuntime } from "../../extension/context/syntax/wasm-runtime.ts";
import { print, type Report } from "../completion/report.ts";
import { runReplay, runRewrites } from "./edits.ts";
import { runFresh } from "./fresh.ts";
import type { EditOptions, Options } from "./options.ts";

const program = new Command("bench:edit").description("Times refactors beside llama-server.");

edits("rewrite", runRewrites).description("has the model rewrite the functions that real commits changed");
edits("replay", runReplay).description("runs every forward pass of the same, but takes each token from the commit");
subcommand("fresh")
  .description("measures what drafting costs where there is nothing to copy")
  .action(async (options: Options) => print(await runFresh(options), options));

await program.parseAsync().catch((error: Error) => program.error(`error: ${error.message}`));

function subcommand(name: string): Command {
  return program
    .command(name, { isDefault: name === "rewrite" })
    .requiredOption("--model <file>", "the GGUF file that every arm runs", (path) => resolve(path))
    .addOption(new Option("--device <kind>", "where every arm runs").choices(["cpu", "gpu"]).default("cpu"))
    .option("--json <file>", "where to save every sample");
}

function edits(name: string, run: (repositories: string[], options: EditOptions) => Promise<Report>): Command {
  return subcommand(name)
    .argument("<repositories...>", "git repositories, with their history")
    .requiredOption("--llama-server <file>", "the program that the baselines run on")
    .option("--edits <count>", "functions from each repository", wholeNumberFrom(1), 3)
    .option("--ngrams <kinds...>", "values of llama-server's --spec-type", ["ngram-mod", "ngram-simple"])
    .option("--seed <number>", "chooses the commits", wholeNumberFrom(0), 1)
    .action(async (repositories: string[], options: EditOptions) => {
      await startRuntime(await compileRuntime("dist/grammars"));
      print(await run(repositories, options), { ...options, repositories });
    });
}

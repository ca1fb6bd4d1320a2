#!/usr/bin/env node
import { Argument, Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { isKeyRefused } from "../providers/server-access.ts";
import { PROTOCOLS } from "../providers/servers/settings.ts";
import { ACTIONS } from "../refactor/actions.ts";
import { chatCommand, historyCommand } from "./chat.ts";
import { completeCommand } from "./complete.ts";
import { doctorCommand } from "./doctor.ts";
import { modelsCommand, pullCommand, removeCommand, setupCommand } from "./models.ts";
import { numberFrom, wholeNumberFrom } from "./numbers.ts";
import { refactorCommand } from "./refactor.ts";
import { Session, type CommonOptions } from "./session.ts";
import { tell } from "./terminal.ts";
import { generateCommand, tokenizeCommand } from "./text.ts";

const program = new Command("galerne")
  .description("Code completion from a model on your own machine.")
  .version(manifest.version)
  .option("--model <model>", "a listed name, a Hugging Face repository, a GGUF file or a safetensors folder")
  .addOption(new Option("--device <device>", "where the model runs").choices(["auto", "gpu", "cpu"]).default("auto"))
  .option("--workspace <folder>", "the project that files belong to", ".")
  .option(
    "--context <tokens>",
    "the most tokens in a prompt and its answer (default: the most that fits)",
    wholeNumberFrom(128),
  )
  .option("--server <url>", "use a server's model; its key is read from GALERNE_API_KEY")
  .addOption(new Option("--protocol <protocol>", "the kind of server").choices(PROTOCOLS))
  .option("--json", "print the result as JSON")
  .configureHelp({ showGlobalOptions: true });

/** Declares a command that gets a session, and then its arguments and options. */
function command<Arguments extends unknown[]>(
  usage: string,
  description: string,
  run: (session: Session, ...args: Arguments) => Promise<void>,
): Command {
  return program
    .command(usage)
    .description(description)
    .action(async (...args: unknown[]) => {
      using session = await Session.open(import.meta.dirname, program.opts<CommonOptions>());
      await run(session, ...(args as Arguments));
    });
}

command("doctor", "say which device and models are used, and in how much memory", doctorCommand);
command("models", "list the catalogue, the installed models and those of other tools", modelsCommand);
command("setup", "download the models that suit this machine, for completion, chat and agent", setupCommand);
command("pull <model>", "download or convert a model", pullCommand);
command("remove <model>", "delete a model that Galerne downloaded or converted", removeCommand);
command("tokenize", "print the token ids of standard input, with no BOS", tokenizeCommand);
command("generate", "continue standard input", generateCommand)
  .option("--max-tokens <count>", "the most tokens to generate", wholeNumberFrom(1), 128)
  .option("--temperature <number>", "above 0, draw tokens at random", numberFrom(0), 0)
  .option("--seed <number>", "the seed of those draws", wholeNumberFrom(0), 0);
command(
  "chat [message]",
  "answer a message, or standard input if it is -, or with none those that you type",
  chatCommand,
)
  .addOption(new Option("--continue", "go on with the workspace's latest conversation").conflicts(["system", "save"]))
  .addOption(
    new Option("--conversation <id>", "go on with one that history lists").conflicts(["continue", "system", "save"]),
  )
  .option("--no-save", "leave the conversation out of the history")
  .option("--system <text>", "the system prompt (default: the model's own)")
  .option("--safe-prompt", "tell the model to keep its answers careful, fair and harmless")
  .option("--moderate", "have the model classify the question and the answer, and withhold harmful ones")
  .option("--max-tokens <count>", "the most tokens in the answer", wholeNumberFrom(1), 4096)
  .option("--temperature <number>", "above 0, draw tokens at random", numberFrom(0), 0)
  .option("--seed <number>", "the seed of those draws", wholeNumberFrom(0), 0);
command("history [words...]", "list the workspace's conversations, or those that have these words", historyCommand);
command("complete <file:line:column>", "complete the line at a place in a file, counted from 1", completeCommand);
command("refactor", "print a diff that rewrites some lines, or the function around one", refactorCommand)
  .addArgument(new Argument("<action>", "what to do").choices(Object.keys(ACTIONS)))
  .argument("<file:from-to>", "the lines, counted from 1; FILE:LINE means the function or class there")
  .option("-i, --instruction <text>", "what to change, for edit; for the other actions, what else to heed")
  .option("--write", "also apply the diff, unless it comes with a warning");

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
await program.parseAsync().catch((error: Error) => {
  const message = isKeyRefused(error) ? error.message.replace(/\.$/, " in GALERNE_API_KEY.") : error.message;
  tell(message.replaceAll(/\s*\n\s*/g, " "));
  process.exitCode = 1;
});

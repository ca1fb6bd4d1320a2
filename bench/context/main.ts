// Measures what long contexts rest on: restoring a saved conversation, and the accuracy of the 8-bit cache.
import { readFile } from "node:fs/promises";
import { Argument, Command, Option } from "commander";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { describeMachine } from "../machine.ts";
import { measureAccuracy } from "./accuracy.ts";
import { measureRestore } from "./restore.ts";

const command = new Command("npm run bench:context --")
  .addArgument(new Argument("<measurement>").choices(["restore", "accuracy"]))
  .argument("<model>", "a GGUF file")
  .addOption(new Option("--device <device>", "for restore").choices(["cpu", "gpu", "auto"]).default("auto"))
  .option("--tokens <count>", "how much of the text to use", Number, 8192)
  .option("--text <file>", "any long text", "node_modules/commander/lib/command.js")
  .parse();
const [measurement, path] = command.args as [string, string];
const { device, tokens, text } = command.opts<{ device: "cpu" | "gpu" | "auto"; tokens: number; text: string }>();

const file = await ModelFile.open(path);
const tokenizer = new Tokenizer(file.vocabulary);
const ids = [...tokenizer.start, ...tokenizer.encode(await readFile(text, "utf8"))].slice(0, tokens);
if (ids.length !== tokens) command.error(`${text} has ${ids.length} tokens. Give a longer text or a smaller count.`);

console.log(describeMachine());
console.table(measurement === "restore" ? await measureRestore(path, device, ids) : await measureAccuracy(file, ids));

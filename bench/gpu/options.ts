import { Command, InvalidArgumentError, Option } from "commander";
import { tmpdir } from "node:os";
import { z } from "zod";
import { SIDES, type Side } from "./jobs/side.ts";
import { DEFAULT_SHAPES, SHAPES, type ShapeName } from "./shapes.ts";
import { WORKLOAD_GROUPS, type WorkloadGroup } from "./workloads.ts";

export interface Options {
  shapes: ShapeName[];
  workloads: WorkloadGroup[];
  sides: Side[];
  checks: boolean;
  prompt: number;
  depth: number;
  /** In GB/s. */
  bandwidth?: number;
  seconds: number;
  json: string;
  scratch: string;
}

export function parseOptions(): Options {
  const command = new Command("galerne-gpu-bench")
    .description("Checks Galerne's kernels, then times it beside llama.cpp's Vulkan build.")
    .addOption(someOf("--shapes <names...>", "model shapes", Object.keys(SHAPES), DEFAULT_SHAPES))
    .addOption(someOf("--workloads <names...>", "what to time", WORKLOAD_GROUPS))
    .addOption(someOf("--sides <names...>", "engines to time", SIDES))
    .option("--no-checks", "skip the kernel checks")
    .option("--prompt <tokens>", "the length of a prefill", within(z.int().min(1).max(4096)), 512)
    .option("--depth <position>", "where the deep workloads run", within(z.int().min(1).max(28_000)), 4096)
    .option("--bandwidth <GB/s>", "use this memory bandwidth instead of measuring it", within(z.number().positive()))
    .option("--seconds <limit>", "the time budget", within(z.number().positive().max(86_400)), 450)
    .option("--json <file>", "where the results go", "galerne-gpu-bench.json")
    .option("--scratch <folder>", "where model files are written, one at a time", tmpdir());
  const options = command.parse().opts<Options>();
  if (options.depth <= options.prompt) command.error("error: --depth must be greater than --prompt");
  return options;
}

function someOf(
  flags: string,
  description: string,
  choices: readonly string[],
  preset: readonly string[] = choices,
): Option {
  return new Option(flags, description).choices(choices).default(preset);
}

function within(schema: z.ZodNumber): (text: string) => number {
  return (text) => {
    const { data, error } = schema.safeParse(Number(text));
    if (error) throw new InvalidArgumentError(error.issues[0]!.message);
    return data;
  };
}

// Builds the product and runs bench/NAME/main.ts, which gets the remaining arguments.
import { spawnSync } from "node:child_process";
import { build } from "./build.ts";
import { bundle } from "./esbuild.ts";

const [name, ...args] = process.argv.slice(2);
const script = `.cache/bench/${name}.js`;
await Promise.all([build(), bundle(`bench/${name}/main.ts`, script, ["playwright-core"])]);
process.exitCode = spawnSync(process.execPath, [script, ...args], { stdio: "inherit" }).status ?? 1;

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "./build.ts";

await build();
const cli = pathToFileURL(resolve("dist/cli.js"));
// npm runs scripts in the checkout, and the user's paths are relative to where they typed the command.
process.chdir(process.env.INIT_CWD ?? ".");
await import(cli.href);

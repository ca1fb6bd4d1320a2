import { spawnSync } from "node:child_process";

/** Runs the built command line and gives its JSON. Its progress and its errors go straight to the terminal. */
export function galerne<Result>(...args: string[]): Result {
  const { status, stdout } = spawnSync(process.execPath, ["dist/cli.js", "--json", ...args], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) throw new Error(`"galerne ${args.join(" ")}" failed.`);
  return JSON.parse(stdout) as Result;
}

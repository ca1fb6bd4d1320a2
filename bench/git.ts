import { execFileSync } from "node:child_process";

export function git(folder: string, args: string[], env: NodeJS.ProcessEnv = {}): string {
  const options = { encoding: "utf8", maxBuffer: 1e9, env: { ...process.env, ...env } } as const;
  return execFileSync("git", ["-C", folder, ...args], options);
}

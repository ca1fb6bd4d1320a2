import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";

/** Mesa's software Vulkan driver, with a loader. Distributions' builds are often too old for Dawn. */
export function lavapipe(): Promise<string> {
  return condaEnvironment("lavapipe", ["mesa-lavapipe=26.2.3", "libvulkan-loader"]);
}

export function codeServer(): Promise<string> {
  return condaEnvironment("code-server", ["code-server=4.114.0"]);
}

export function ollama(): Promise<string> {
  return condaEnvironment("ollama", ["ollama=0.24.0=cpu*"]);
}

/** Python with transformers, mistral-common and llama.cpp's programs. */
export function referenceTools(): Promise<string> {
  return condaEnvironment("reference-tools", ["--file", "test/reference/tools/environment.yml"]);
}

/** The folder under .cache that holds `packages` from conda-forge, which are installed on first use. */
async function condaEnvironment(name: string, packages: string[]): Promise<string> {
  const folder = resolve(".cache", name);
  const finished = resolve(folder, ".finished");
  if (existsSync(finished)) return folder;

  if (spawnSync("micromamba", ["--version"]).error) {
    const install = `"$SHELL" <(curl -L https://micro.mamba.pm/install.sh)`;
    throw new Error(`micromamba is needed to put ${name} in ${folder}. Install it, and try again: ${install}`);
  }
  console.error(`Installing ${name} in ${folder}`);
  const create = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix", folder];
  execFileSync("micromamba", [...create, ...packages], { stdio: "inherit" });
  await writeFile(finished, "");
  return folder;
}

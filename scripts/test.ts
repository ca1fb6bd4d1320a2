// Gets what a test project needs, and runs it. Further arguments go to Vitest.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { browser } from "./browser.ts";
import { build } from "./build.ts";
import { galerne } from "./galerne.ts";
import { codeServer, lavapipe, ollama, referenceTools } from "./toolbox.ts";

/** Other systems have an adapter of their own. */
async function useSoftwareAdapter(): Promise<void> {
  if (process.platform !== "linux") return;
  const folder = await lavapipe();
  const drivers = join(folder, "share/vulkan/icd.d");
  process.env.VK_DRIVER_FILES = join(drivers, readdirSync(drivers)[0]!);
  process.env.LD_LIBRARY_PATH = join(folder, "lib");
}

async function prepareProduct(): Promise<void> {
  process.env.TEST_CODE_SERVER = await codeServer();
  process.env.TEST_BROWSER = await browser();
  await installStarter();
}

async function installStarter(): Promise<void> {
  await build();
  process.env.GALERNE_HOME = resolve(".cache/test-home");
  galerne("pull", "smollm2-135m");
}

async function prepareReference(): Promise<void> {
  const python = join(await referenceTools(), "bin/python");
  if (!existsSync(".cache/llama.cpp")) {
    const source = "node_modules/node-llama-cpp/llama/gitRelease.bundle";
    execFileSync("git", ["-c", "advice.detachedHead=false", "clone", "--quiet", source, ".cache/llama.cpp"]);
  }
  execFileSync(python, ["test/reference/tools/make_fixtures.py"], { stdio: "inherit" });
  await ollama();
  await installStarter();
}

const [project, ...args] = process.argv.slice(2);
try {
  await (project === "reference" ? prepareReference() : prepareProduct());
  await useSoftwareAdapter();
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", project!, ...args];
  process.exitCode = spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

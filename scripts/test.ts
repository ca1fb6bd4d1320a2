// Gets what a test project needs, and runs it. Further arguments go to Vitest.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { browser } from "./browser.ts";
import { build } from "./build.ts";
import { galerne } from "./galerne.ts";
import { prepareReferences } from "./references.ts";
import { codeServer, lavapipe } from "./toolbox.ts";

/** Other systems have an adapter of their own. */
async function useSoftwareAdapter(): Promise<void> {
  if (process.platform !== "linux") return;
  const folder = await lavapipe();
  const drivers = join(folder, "share/vulkan/icd.d");
  process.env.VK_DRIVER_FILES = join(drivers, readdirSync(drivers)[0]!);
  process.env.LD_LIBRARY_PATH = join(folder, "lib");
}

async function prepareEditor(): Promise<void> {
  process.env.TEST_CODE_SERVER = await codeServer();
  process.env.TEST_BROWSER = await browser();
}

async function installStarter(): Promise<void> {
  await build();
  process.env.GALERNE_HOME = resolve(".cache/test-home");
  galerne("pull", "smollm2-135m");
}

const [project, ...args] = process.argv.slice(2);
try {
  await (project === "reference" ? prepareReferences() : prepareEditor());
  await installStarter();
  await useSoftwareAdapter();
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", `${project}*`, ...args];
  process.exitCode = spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

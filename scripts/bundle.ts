// Packs the GPU benchmark with all that it needs, for a machine that has neither Node nor a network.
import { execFileSync } from "node:child_process";
import { cp, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle } from "./esbuild.ts";
import { stageRuntime } from "./runtime.ts";
import { lavapipe } from "./toolbox.ts";

const NAME = "galerne-gpu-bench";
const ARCHIVE = `${NAME}.tar.xz`;
const MAX_BYTES = 55e6;

if (process.platform !== "linux" || process.arch !== "x64") {
  throw new Error("The archive holds this machine's binaries. Build it on Linux x64.");
}

const folder = join(".cache", NAME);
await Promise.all([folder, ARCHIVE].map((path) => rm(path, { recursive: true, force: true })));
for (const entry of ["main", "worker"]) await bundle(`bench/gpu/${entry}.ts`, join(folder, `${entry}.js`));
await stageRuntime(folder, "vulkan");
await writeFile(join(folder, "package.json"), JSON.stringify({ type: "module" }));
await cp("bench/gpu/launcher.sh", join(folder, "run"));
await cp("docs/gpu-benchmark.md", join(folder, "README.md"));
await cp("LICENSE", join(folder, "LICENSE"));
const loader = "libvulkan.so.1";
await cp(join(await lavapipe(), "lib", loader), join(folder, "vulkan-loader", loader), { dereference: true });

// Most of the bytes are x86 code, for which xz has a filter.
const compress = "--use-compress-program=xz --threads=0 --x86 --lzma2=preset=6";
const neutral = ["--sort=name", "--owner=0", "--group=0"];
execFileSync("tar", ["--create", "--file", ARCHIVE, compress, ...neutral, "-C", ".cache", NAME], { stdio: "inherit" });

const { size } = await stat(ARCHIVE);
const megabytes = `${(size / 1e6).toFixed(1)} MB`;
if (size >= MAX_BYTES) {
  await rm(ARCHIVE);
  throw new Error(
    `The archive came to ${megabytes}, and must be under ${MAX_BYTES / 1e6}. Its files are in ${folder}.`,
  );
}
console.log(`Wrote ${ARCHIVE}, ${megabytes}.`);

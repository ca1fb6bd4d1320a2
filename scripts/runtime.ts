import { execSync } from "node:child_process";
import { cp, rm } from "node:fs/promises";
import { join, relative } from "node:path";

const { platform, arch } = process;
const NODE = platform === "win32" ? "node.exe" : "node";
const DAWN = `${platform}-${platform === "darwin" ? "universal" : arch}`;
const LLAMA_CPP = { win32: `win-${arch}`, darwin: arch === "arm64" ? "mac-arm64-metal" : "mac-x64" }[
  platform as string
];

/** Sources, types, nested packages (which are listed by themselves) and all that only serves to compile llama.cpp. */
const NEVER_LOADED = /\.(map|[cm]?ts|bundle|h|cpp)$|^(node_modules|templates|tests?|docs?)$/;

/** Fills `folder` with what the engine needs beside its script: stock Node, Dawn and one build of llama.cpp. */
export async function stageRuntime(folder: string, llamaBuild: "cpu" | "vulkan"): Promise<void> {
  await Promise.all([NODE, "node_modules"].map((name) => rm(join(folder, name), { recursive: true, force: true })));
  const copy = (path: string): Promise<void> =>
    cp(path, join(folder, path), { recursive: true, filter: (file) => !NEVER_LOADED.test(relative(path, file)) });

  const binaries = `${LLAMA_CPP ?? `${platform}-${arch}`}${llamaBuild === "vulkan" ? "-vulkan" : ""}`;
  const dawn = ["package.json", "index.js", "LICENSE.md", `dist/${DAWN}`].map((file) => `node_modules/webgpu/${file}`);
  for (const path of [...dawn, `node_modules/@node-llama-cpp/${binaries}`, ...llamaCppPackages()]) await copy(path);
  await cp(join("node_modules/node/bin", NODE), join(folder, NODE));
}

/** The folders of node-llama-cpp and of all that it depends on, except its prebuilt binaries and its peer, TypeScript. */
function llamaCppPackages(): string[] {
  const output = execSync(`npm query "#node-llama-cpp, #node-llama-cpp *"`, { encoding: "utf8", maxBuffer: 2 ** 26 });
  return (JSON.parse(output) as { location: string }[])
    .map(({ location }) => location)
    .filter((location) => !/@node-llama-cpp\/|\/typescript$/.test(location));
}

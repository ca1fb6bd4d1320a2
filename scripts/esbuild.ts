import { build } from "esbuild";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

/** CommonJS dependencies call `require`, which a module does not have. */
const DEFINE_REQUIRE = `import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);`;

/** Bundles `entry` as a module, or as CommonJS if `outfile` ends in .cjs. An unchanged file is left alone. */
export async function bundle(entry: string, outfile: string, external: string[] = []): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    write: false,
    platform: "node",
    target: "node22",
    loader: { ".wgsl": "text", ".scm": "text" },
    // Dawn and llama.cpp find their native code relative to their own files.
    external: ["vscode", "webgpu", "node-llama-cpp", ...external],
    ...(outfile.endsWith(".cjs") ? { format: "cjs" } : { format: "esm", banner: { js: DEFINE_REQUIRE } }),
  });
  const { text } = outputFiles[0]!;
  if (text === (await readFile(outfile, "utf8").catch(() => undefined))) return;
  await mkdir(dirname(outfile), { recursive: true });
  await writeFile(outfile, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

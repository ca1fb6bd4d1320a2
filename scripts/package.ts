import { createVSIX } from "@vscode/vsce";
import { build } from "./build.ts";

const target = `${process.platform}-${process.arch}`;
export const VSIX = `galerne-${target}.vsix`;

/** Packs the extension with this platform's Node, Dawn and llama.cpp. */
export async function packageExtension(): Promise<void> {
  await build();
  await createVSIX({
    target,
    packagePath: VSIX,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}

if (import.meta.main) await packageExtension();

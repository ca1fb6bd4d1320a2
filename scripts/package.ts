import { createVSIX } from "@vscode/vsce";
import { build } from "./build.ts";

const target = `${process.platform}-${process.arch}`;

/** Packs what is built, with this platform's Node, Dawn and llama.cpp. */
export async function packageExtension(packagePath: string): Promise<void> {
  await createVSIX({
    target,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}

if (import.meta.main) {
  await build();
  await packageExtension(`galerne-${target}.vsix`);
}

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Parser } from "web-tree-sitter";

/** The project is compiled without the DOM's types, where these are declared. */
export type WasmModule = object;
type Imports = { env: Record<string, unknown> };
type Instance = { exports: { calloc(count: number, size: number): number } };
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => WasmModule;
  Instance: new (module: WasmModule, imports: Imports) => Instance;
};

/**
 * Compiles tree-sitter itself, and then turns V8's optimizing compiler off for all later WebAssembly of this process.
 * On the Swift grammar's lexer, which is one huge function, that compiler takes gigabytes and aborts the process.
 */
export async function compileRuntime(folder: string): Promise<WasmModule> {
  setFlagsFromString("--no-wasm-lazy-compilation");
  const module = new WebAssembly.Module(await readFile(join(folder, "tree-sitter.wasm")));
  setFlagsFromString("--wasm-lazy-compilation --no-wasm-dynamic-tiering --no-wasm-tier-up");
  return module;
}

/** Once in each thread. */
export function startRuntime(module: WasmModule): Promise<void> {
  return Parser.init({
    instantiateWasm(imports: Imports, done: (instance: Instance, module: WasmModule) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      // Lua's scanner reads its state before it writes it, and so misparses on memory that was used before.
      imports.env.malloc = (size: number) => instance.exports.calloc(1, size);
      done(instance, module);
    },
  });
}

import { dirname, join, sep } from "node:path";
import type { SourceFile } from "../files/source-file.ts";
import { best, nearness } from "./nearness.ts";
import { stemOf, type IndexedFile, type SymbolIndex } from "./symbol-index.ts";

/** Files that stand for their folder. */
const FOLDER_FILES = ["index", "__init__", "mod", "lib", "init"];
const SOURCE_EXTENSION = /\.([cm]?[jt]sx?|[ch](pp|xx|h)?|cuh|rb|php|lua|(ba)?sh)$/;

/** The files of one family that `base`, a path without an extension, may name. */
export function filesAt(index: SymbolIndex, base: string, family: string): IndexedFile[] {
  return index
    .named(stemOf(base))
    .filter((file) => file.family === family && file.path.startsWith(base) && moduleOf(file) === base);
}

/** The path that a relative import names, without an extension. */
export function relativeBase(importer: SourceFile, module: string): string | undefined {
  if (!module.startsWith(".")) return undefined;
  if (importer.family !== "python") return join(dirname(importer.path), module.replace(SOURCE_EXTENSION, ""), ".");
  const name = module.replace(/^\.+/, "");
  return join(dirname(importer.path), "../".repeat(module.length - name.length - 1), ...name.split("."), ".");
}

/**
 * The files that an import most likely names. Search paths and aliases are not read from build files: the file
 * wins whose path ends most like the module's name, and then the nearest.
 */
export function resolveModule(index: SymbolIndex, importer: SourceFile, module: string): IndexedFile[] {
  const base = relativeBase(importer, module);
  if (base !== undefined) return best(filesAt(index, base, importer.family), 1, headersFirst);
  const isPath = module.includes("/") || ["c", "script", "bash"].includes(importer.family) || module.endsWith(".php");
  const parts = (isPath ? module.replace(SOURCE_EXTENSION, "").split("/") : module.split(/::|[.\\]/)).filter(Boolean);
  // In JavaScript a bare name is a package's.
  if (parts.length === 0 || (importer.family === "script" && (parts.length === 1 || module.startsWith("node:"))))
    return [];

  const shared = (file: IndexedFile): number => {
    const ending = moduleOf(file).split(sep).reverse();
    const differs = parts.toReversed().findIndex((part, depth) => part !== ending[depth]);
    return differs < 0 ? parts.length : differs;
  };
  const files = index
    .named(stemOf(parts.at(-1)!))
    .filter((file) => file.family === importer.family && file.path !== importer.path && shared(file) > 0);
  const [winner] = best(files, 1, (file) => shared(file) + nearness(file.path, importer.path) / 2 + headersFirst(file));
  if (!winner || importer.family !== "go") return winner ? [winner] : [];
  return index.inFolder(dirname(winner.path)).filter(({ path }) => path.endsWith(".go") && !path.endsWith("_test.go"));
}

function headersFirst({ path }: IndexedFile): number {
  return /\.(h|hh|hpp|cuh|ts|tsx)$/.test(path) ? 0.4 : 0;
}

function moduleOf({ path, family }: IndexedFile): string {
  const bare = path.replace(/(\.d)?\.\w+$/, "");
  return family === "go" || (family !== "c" && FOLDER_FILES.includes(bare.slice(bare.lastIndexOf(sep) + 1)))
    ? dirname(path)
    : bare;
}

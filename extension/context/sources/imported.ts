import type { SourceFile } from "../files/source-file.ts";
import { resolveModule } from "../index/modules.ts";
import type { SymbolIndex } from "../index/symbol-index.ts";
import { isImport, type Entry } from "../syntax/outline.ts";
import { wordsOf } from "../text/words.ts";

const MOST_IMPORTS = 150;

/** An import that leads to the workspace's own files. */
export interface Imported {
  paths: string[];
  /** What the importing file calls it. */
  local: string;
  /** The definition that is taken, or undefined for the whole module. */
  name?: string;
}

export function importedBy(file: SourceFile, index: SymbolIndex): Imported[] {
  const resolved = new Map<string, string[]>();
  const resolve = (module: string): string[] => {
    if (!resolved.has(module))
      resolved.set(
        module,
        resolveModule(index, file, module).map(({ path }) => path),
      );
    return resolved.get(module)!;
  };

  const follow = ({ kind, name, from, original }: Entry): Imported => {
    const last = wordsOf(from).at(-1) ?? "";
    if (kind === "namespace" || !name) {
      // `import a.b.C` names a file, or a definition in the file a/b.
      const paths = resolve(from);
      const outer = paths.length === 0 && file.family === "jvm" ? resolve(from.slice(0, -last.length - 1)) : [];
      const isDefinition = file.family === "jvm" || (file.family === "php" && !from.includes("."));
      return { paths: [...paths, ...outer], local: name || last, name: isDefinition ? last : undefined };
    }
    // `from a import b` and `use a::b` name a module, or a definition in the module a.
    const taken = original || name;
    const inner = file.family === "script" ? [] : resolve(from.endsWith(".") ? from + taken : `${from}.${taken}`);
    if (inner.length > 0) return { paths: inner, local: name, name: /^[A-Z]/.test(taken) ? taken : undefined };
    return { paths: resolve(from), local: name, name: taken };
  };
  return file
    .outline()
    .filter(isImport)
    .slice(0, MOST_IMPORTS)
    .map(follow)
    .filter(({ paths }) => paths.length > 0);
}

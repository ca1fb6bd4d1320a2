import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Library } from "../files/library.ts";
import type { SourceFile } from "../files/source-file.ts";
import { filesAt, relativeBase } from "../index/modules.ts";
import type { Entry } from "../syntax/outline.ts";

const PYTHON_MODULE_ATTRIBUTES = ["__dict__", "__doc__", "__file__", "__name__", "__package__", "__path__", "__spec__"];
/** Projects often have files of these names. Whether one hides the standard library's depends on how Python is run. */
const PYTHON_STANDARD_NAMES = new Set([
  ...[
    "abc",
    "calendar",
    "code",
    "collections",
    "copy",
    "csv",
    "datetime",
    "email",
    "enum",
    "html",
    "http",
    "io",
    "json",
  ],
  ...["logging", "math", "os", "platform", "queue", "random", "re", "secrets", "select", "signal", "socket", "ssl"],
  ...["statistics", "string", "sys", "time", "token", "types", "typing", "uuid", "warnings", "xml"],
]);
/** Reading a larger package would take longer than a keystroke allows. */
const MOST_PACKAGE_FILES = 60;

export interface Module {
  /** All its files, also any that the index lacks. */
  paths: string[];
  /** Members that no file of it defines. */
  implicit: string[];
}

/** The module that an import binds, by the language's own rules and without a guess. */
export function exactModule(library: Library, importer: SourceFile, binding: Entry): Module | undefined {
  if (importer.family === "go") return goPackage(library, importer, binding.from);
  if (importer.family === "python") return pythonModule(library, importer, binding);
  const base = relativeBase(importer, binding.from);
  const files = base === undefined ? [] : filesAt(library.index, base, importer.family);
  return files.length === 1 ? { paths: [files[0]!.path], implicit: [] } : undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The folders from the file's own up to the top of the disk. */
function* foldersAbove(path: string): Generator<string> {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) yield folder;
}

function goPackage(library: Library, importer: SourceFile, module: string): Module | undefined {
  const home = foldersAbove(importer.path).find((folder) => library.index.get(join(folder, "go.mod")));
  const name = home && /^module\s+"?([^\s"]+)/m.exec(library.get(join(home, "go.mod"))?.lines.join("\n") ?? "")?.[1];
  if (!name || !`${module}/`.startsWith(`${name}/`)) return undefined;
  const folder = join(home, module.slice(name.length));
  const files = namesIn(folder).filter((file) => file.endsWith(".go") && !file.endsWith("_test.go"));
  // A test also sees what the package's own test files export.
  const seesTests = importer.path.endsWith("_test.go") && dirname(importer.path) === folder;
  if (seesTests || files.length > MOST_PACKAGE_FILES) return undefined;
  return { paths: files.map((file) => join(folder, file)), implicit: [] };
}

function pythonModule(
  library: Library,
  importer: SourceFile,
  { kind, name, from, original }: Entry,
): Module | undefined {
  const module = kind === "namespace" ? from : `${from}${from.endsWith(".") ? "" : "."}${original || name}`;
  if (PYTHON_STANDARD_NAMES.has(module)) return undefined;
  // An absolute import starts from the folder that holds the outermost package.
  const top = foldersAbove(importer.path).find((folder) => !library.index.get(join(folder, "__init__.py")));
  const base = relativeBase(importer, module) ?? (top && join(top, ...module.split(".")));
  const [file, ...rivals] = base ? filesAt(library.index, base, "python") : [];
  if (!base || !file || rivals.length > 0) return undefined;
  // In `from package import name`, what the package itself binds to the name comes before its submodule.
  const outer = kind === "import" ? library.get(join(dirname(base), "__init__.py")) : undefined;
  if (
    outer
      ?.outline()
      .some(
        (entry) =>
          entry.kind === "opaque" ||
          (entry.name === (original || name) && entry.from !== "." && entry.kind !== "export"),
      )
  )
    return undefined;
  const submodules = namesIn(base).flatMap((entry) => /^(?!__)(\w+)(\.py|(\..*)?\.(so|pyd))?$/.exec(entry)?.[1] ?? []);
  return { paths: [file.path], implicit: [...PYTHON_MODULE_ATTRIBUTES, ...submodules] };
}

import type { Position } from "../../text/position.ts";
import { Document } from "../files/document.ts";
import type { Library } from "../files/library.ts";
import type { SourceFile } from "../files/source-file.ts";
import { LIMITS } from "../limits.ts";
import { isDefinition, isImport, type Entry } from "../syntax/outline.ts";
import { trailingWord } from "../text/words.ts";
import { exactModule } from "./exact-module.ts";
import { isProse, nodeAt } from "./prose.ts";

/** The languages whose queries list a module's exports. */
const FAMILIES = ["script", "python", "go"];

/** Gives a file with its tree, if it is open. */
export type Load = (path: string) => Promise<SourceFile | undefined>;

/** The members of the module or enum before the dot. Decoding is held to them, so any doubt gives undefined. */
export async function membersAt(
  document: Document,
  { line, column }: Position,
  library: Library,
  load: Load,
): Promise<string[] | undefined> {
  if (!FAMILIES.includes(document.family) || column > LIMITS.lineCharacters) return undefined;
  const typed = document.lines[line]!.slice(0, column);
  const dot = column - trailingWord(typed).length - 1;
  const object = typed[dot] === "." ? trailingWord(typed.slice(0, dot)) : "";
  const before = typed.slice(0, dot - object.length);
  if (!/^\w+$/.test(object) || /(?<!\.\.)[.#]\s*$/.test(before) || /^\s*(import|from)\b/.test(before)) return undefined;
  // A string or a comment that is still open is not yet one in the tree.
  if (/["'`#]|\/[/*]/.test(before.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g, ""))) return undefined;
  // Most objects are variables, and this spares them the parse.
  const introduction =
    document.family === "go"
      ? `\\b${object}"|\\b${object}\\s+"`
      : `\\b(import|as|enum)\\b[^;()=]{0,400}?\\b${object}\\b`;
  if (document.count(new RegExp(introduction, "g")) === 0) return undefined;

  const node = nodeAt(document, { line, column: dot - 1 });
  if (!node || isProse(node)) return undefined;
  const bindings = document.outline().filter((entry) => boundName(entry, document.family) === object);
  const [binding] = bindings;
  if (!binding || bindings.length > 1 || mayBeShadowed(document, object, binding)) return undefined;
  if (binding.kind === "enum") return enumMembers(document, object);
  if (!isImport(binding)) return undefined;

  const module = exactModule(library, document, binding);
  const files = await Promise.all(module?.paths.map(load) ?? []);
  if (!module || files.length === 0 || !files.every(isFullyKnown)) return undefined;
  if (document.family === "script" && binding.kind === "import")
    return enumMembers(files[0]!, binding.original || object);
  const entries = files.flatMap((file) => file.outline());
  const names = entries.filter(({ kind }) => kind === "export").map(({ name }) => name);
  const members = new Set([...names, ...module.implicit]);
  return names.length === 0 || usesOthers(document, line, object, members) ? undefined : [...members].sort();
}

/** A use on another line that is not among `members` shows that the module was mistaken, or is added to at run time. */
function usesOthers({ lines }: Document, cursorLine: number, object: string, members: Set<string>): boolean {
  const use = new RegExp(`(?<![\\w$./])${object}\\.([\\w$]+)`, "g");
  const isOther = (text: string): boolean => text.matchAll(use).some(([, name]) => !members.has(name!));
  return lines.some((text, line) => line !== cursorLine && text.includes(`${object}.`) && isOther(text));
}

function boundName(entry: Entry, family: string): string | undefined {
  if (family === "go" && entry.kind === "import") return entry.from.split("/").at(-1);
  return isImport(entry) || isDefinition(entry) ? entry.name : undefined;
}

/** Whether the name stands anywhere but before a dot, in its own binding or, for an enum, as a type. */
function mayBeShadowed(document: Document, name: string, binding: Entry): boolean {
  const asType = document.family === "script" && /^[A-Z]/.test(name) ? `(?<!(?:[:<|]|\\bas|\\btypeof) ?${name})` : "";
  const bare = new RegExp(`(?<![\\w$.])${name}(?![\\w$.])${asType}`, "g");
  const inBinding =
    document.lines
      .slice(binding.first, binding.last + 1)
      .join("\n")
      .match(bare)?.length ?? 0;
  return document.count(bare) > inBinding;
}

function isFullyKnown(file: SourceFile | undefined): file is SourceFile {
  if (file instanceof Document && (file.withSyntax((syntax) => syntax.tree().rootNode.hasError) ?? true)) return false;
  return file !== undefined && file.outline().length > 0 && !file.outline().some(({ kind }) => kind === "opaque");
}

/** Only for TypeScript: in other languages an enum also has methods that it inherits. */
function enumMembers(file: SourceFile, name: string): string[] | undefined {
  const [definition, ...merged] = file.outline().filter((entry) => isDefinition(entry) && entry.name === name);
  if (definition?.kind !== "enum" || merged.length > 0 || !file.lines[definition.last]!.includes("}")) return undefined;
  const members = file.outline().filter((entry) => entry.kind === "value" && entry.from === name);
  return members.length === 0 ? undefined : members.map((entry) => entry.name).sort();
}

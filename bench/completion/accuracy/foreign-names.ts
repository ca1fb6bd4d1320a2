import type { SourceFile } from "../repository.ts";

/** Shorter names are too often the standard library's as well. */
const NAME = /\b[A-Za-z_]\w{3,}/g;
const DECLARATIONS = [
  /^[ \t]*(?!from )(?:[a-z()]+ )*(?:def|class|fn|function|struct|enum|trait) +(\w+)/gm,
  /^func +(?:\([^)]*\) *)?(\w+)/gm,
  /^(?:export |pub(?:\(\w+\))? )?(?:const|static|var|type|interface) +(\w+)/gm,
  /^(\w+)(?::.*)? = /gm,
];
/** Variables, parameters and fields, which may share a name with a declaration elsewhere. */
const LOCALS = [/\b(?:const|let|var|mut|for|as) +(\w+)/g, /(\w+)\??(?: :?= |: )/g];

/**
 * Tells whether a line, from a column on, uses a name that another file defines and its own does not. It goes by
 * spelling alone, so that Galerne's index has no say in which lines it is judged on.
 */
export function foreignNameTest(files: SourceFile[]): (file: SourceFile, line: number, column: number) => boolean {
  const declared = new Set(files.flatMap((file) => captured(file, DECLARATIONS)));
  const own = new Map(files.map((file) => [file, new Set(captured(file, [...DECLARATIONS, ...LOCALS]))]));
  return (file, line, column) =>
    [...file.masked[line]!.matchAll(NAME)].some(
      ({ 0: name, index }) => index + name.length > column && declared.has(name) && !own.get(file)!.has(name),
    );
}

function captured({ masked }: SourceFile, patterns: RegExp[]): string[] {
  const text = masked.join("\n");
  return patterns.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match[1]!));
}

import { extname } from "node:path";

export interface Language {
  /** VS Code's ids. */
  ids: string[];
  extensions: string[];
  /** Languages of one family use each other's definitions. */
  family: string;
}

/** By the name of the grammar. */
export const LANGUAGES = {
  typescript: { ids: ["typescript"], extensions: [".ts", ".mts", ".cts"], family: "script" },
  tsx: { ids: ["typescriptreact"], extensions: [".tsx"], family: "script" },
  javascript: { ids: ["javascript", "javascriptreact"], extensions: [".js", ".jsx", ".mjs", ".cjs"], family: "script" },
  python: { ids: ["python"], extensions: [".py", ".pyi"], family: "python" },
  go: { ids: ["go"], extensions: [".go"], family: "go" },
  rust: { ids: ["rust"], extensions: [".rs"], family: "rust" },
  java: { ids: ["java"], extensions: [".java"], family: "jvm" },
  kotlin: { ids: ["kotlin"], extensions: [".kt", ".kts"], family: "jvm" },
  scala: { ids: ["scala"], extensions: [".scala", ".sc"], family: "jvm" },
  c: { ids: ["c"], extensions: [".c"], family: "c" },
  cpp: {
    ids: ["cpp", "cuda-cpp"],
    extensions: [".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".cu", ".cuh"],
    family: "c",
  },
  "c-sharp": { ids: ["csharp"], extensions: [".cs"], family: "c-sharp" },
  ruby: { ids: ["ruby"], extensions: [".rb", ".rake"], family: "ruby" },
  php: { ids: ["php"], extensions: [".php"], family: "php" },
  swift: { ids: ["swift"], extensions: [".swift"], family: "swift" },
  lua: { ids: ["lua"], extensions: [".lua"], family: "lua" },
  bash: { ids: ["shellscript"], extensions: [".sh", ".bash"], family: "bash" },
} satisfies Record<string, Language>;

export type LanguageName = keyof typeof LANGUAGES;

const NAMES = Object.keys(LANGUAGES) as LanguageName[];
const BY_EXTENSION = new Map(NAMES.flatMap((name) => LANGUAGES[name].extensions.map((end) => [end, name] as const)));

/** An id that is not known, such as that of plain text, leaves the choice to the path. */
export function languageOf(path: string, id = ""): LanguageName | undefined {
  return NAMES.find((name) => LANGUAGES[name].ids.includes(id)) ?? BY_EXTENSION.get(extname(path).toLowerCase());
}

/** Files without a grammar are akin if their extensions are the same. */
export function familyOf(path: string, language: LanguageName | undefined): string {
  return language ? LANGUAGES[language].family : extname(path);
}

import hljs from "highlight.js/lib/common";
import cmake from "highlight.js/lib/languages/cmake";
import dart from "highlight.js/lib/languages/dart";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import elixir from "highlight.js/lib/languages/elixir";
import haskell from "highlight.js/lib/languages/haskell";
import julia from "highlight.js/lib/languages/julia";
import latex from "highlight.js/lib/languages/latex";
import ocaml from "highlight.js/lib/languages/ocaml";
import powershell from "highlight.js/lib/languages/powershell";
import protobuf from "highlight.js/lib/languages/protobuf";
import scala from "highlight.js/lib/languages/scala";

const MORE = { cmake, dart, dockerfile, elixir, haskell, julia, latex, ocaml, powershell, protobuf, scala };
/** VS Code's names, which a model may copy from its prompt, and others that models use. */
const ALIASES = {
  typescript: "typescriptreact",
  javascript: "javascriptreact",
  bash: "shellscript",
  xml: ["vue", "svelte"],
};

for (const [name, language] of Object.entries(MORE)) hljs.registerLanguage(name, language);
for (const [languageName, aliases] of Object.entries(ALIASES)) hljs.registerAliases(aliases, { languageName });

export { hljs };

/** `info` follows the opening fence, as in "py", "ts:src/app.ts" or "src/app.ts". */
export function languageOf(info: string): string | undefined {
  const [word = ""] = info.trim().split(/[\s:,{]/, 1);
  return [word, word.split(/[./]/).at(-1)!].find((name) => hljs.getLanguage(name));
}

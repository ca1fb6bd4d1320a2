import type { LanguageName } from "./languages.ts";
import bash from "./queries/bash.scm";
import c from "./queries/c.scm";
import cSharp from "./queries/c-sharp.scm";
import cpp from "./queries/cpp.scm";
import go from "./queries/go.scm";
import java from "./queries/java.scm";
import javascript from "./queries/javascript.scm";
import kotlin from "./queries/kotlin.scm";
import lua from "./queries/lua.scm";
import php from "./queries/php.scm";
import python from "./queries/python.scm";
import ruby from "./queries/ruby.scm";
import rust from "./queries/rust.scm";
import scala from "./queries/scala.scm";
import script from "./queries/script.scm";
import swift from "./queries/swift.scm";
import typescript from "./queries/typescript.scm";

/**
 * The captures that the queries use:
 * - `@type`, `@enum`, `@function`, `@value`: a definition, with its `@name`, and an `@owner` if that is a type
 *   whose body it stands outside of. What stands inside a type's body is a member without being marked.
 * - `@import`: a `@module`, with the `@name` that is taken from it (and an `@alias`) or a `@namespace` bound to it.
 * - `@export`: a name that other files reach through the module. `@opaque`: a sign that there may be more.
 * - `@reference`: a name that is called or used as a type. These follow the line `; References` in each file.
 */
const FILES: Record<LanguageName, string[]> = {
  typescript: [script, typescript],
  tsx: [script, typescript],
  javascript: [script, javascript],
  python: [python],
  go: [go],
  rust: [rust],
  java: [java],
  kotlin: [kotlin],
  scala: [scala],
  c: [c],
  cpp: [c, cpp],
  "c-sharp": [cSharp],
  ruby: [ruby],
  php: [php],
  swift: [swift],
  lua: [lua],
  bash: [bash],
};

/** References are many, and wanted only near the cursor, so they make a query of their own. */
export function querySource(language: LanguageName, part: "outline" | "references"): string {
  return FILES[language].map((file) => file.split(/^; References$/m)[part === "outline" ? 0 : 1] ?? "").join("\n");
}

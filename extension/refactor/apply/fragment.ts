import type { Definition } from "../../context/syntax/structure.ts";
import { splitImports } from "../imports.ts";
import { dedented } from "../quote.ts";
import { parse, type Source, type Work } from "../work.ts";

/** A comment that only names the file, as models put at the top of a block. */
const FILE_LABEL = /^\s*(\/\/|#|--|\/\*|<!--)\s*((file(name|path)?|path|in):?\s+)?[\w./\\-]+\.[a-z]\w*\s*(\*\/|-->)?$/i;

/** A block's code, apart from its imports. */
export interface Fragment {
  imports: string[][];
  lines: string[];
  definitions: Definition[];
  /** Whether it parses, alone or as the body of a class. */
  isSound: boolean;
  /** Whether it can only stand inside a type. */
  isMember: boolean;
}

export async function fragmentOf(work: Work, code: string[], { name, language }: Source): Promise<Fragment> {
  const { imports, rest } = splitImports(dedented(code.slice(FILE_LABEL.test(code[0]!) ? 1 : 0)), { name, language });
  const lines = dedented(rest);
  const opening = name.endsWith(".php") && !lines[0]?.startsWith("<?") ? "<?php " : "";
  const alone = await parse(work, { name, language, text: `${opening}${lines.join("\n")}\n` });
  const isSound = alone.errors.length === 0;
  const isMember =
    /^\s/.test(code[0]!) || /\((&?(mut )?self|cls)\b/.test(lines[alone.definitions[0]?.line ?? -1] ?? "");
  const whole = { imports, lines, definitions: alone.definitions, isSound, isMember };
  if (isSound && alone.definitions.length > 0) return whole;

  const wrapped = await parse(work, { name, language, text: `${opening}class Members {\n${lines.join("\n")}\n}\n` });
  if (wrapped.errors.length > 0 || !wrapped.definitions.some(({ kind }) => kind === "function")) return whole;
  const members = wrapped.definitions.slice(1);
  const definitions = members.map((it) => ({ ...it, first: it.first - 1, line: it.line - 1, last: it.last - 1 }));
  return { imports, lines, definitions, isSound: true, isMember: true };
}

import { EncodingCache } from "./encoding-cache.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** A place in a file for the model to fill. */
export interface Hole {
  repository: string;
  path: string;
  /** Other files, which come before everything else. */
  files: { path: string; text: string }[];
  prefix: string;
  /** Text that the user has typed into the hole already. It ends the prompt, so typing more only appends. */
  typed: string;
  suffix: string;
}

export interface InfillFormat {
  name: "qwen" | "mistral" | "prefix-only";
  encode(hole: Hole): number[];
}

/** The format that the model was trained on, judged by its metadata. */
export function infillFormat(tokenizer: Tokenizer, isCodestral: boolean): InfillFormat {
  // Every Mistral vocabulary since v3 has the markers, but only Codestral learned to use them.
  return qwen(tokenizer) ?? (isCodestral ? mistral(tokenizer) : undefined) ?? prefixOnly(tokenizer);
}

function qwen(tokenizer: Tokenizer): InfillFormat | undefined {
  const names = ["repo_name", "file_sep", "fim_prefix", "fim_suffix", "fim_middle"];
  const markers = names.flatMap((name) => tokenizer.marker(`<|${name}|>`) ?? []);
  if (markers.length < names.length) return undefined;

  const [repository, file, prefix, suffix, middle] = markers;
  const cache = new EncodingCache(tokenizer);
  const section = (marker: number | undefined, text: string): number[] => [marker!].concat(cache.encode(text));
  return {
    name: "qwen",
    encode: (hole) =>
      section(repository, `${hole.repository}\n`).concat(
        ...hole.files.flatMap(({ path, text }) => [section(file, `${path}\n`), cache.encode(text)]),
        section(file, `${hole.path}\n`),
        tokenizer.start,
        section(prefix, hole.prefix),
        section(suffix, hole.suffix),
        middle!,
        tokenizer.encode(hole.typed),
      ),
  };
}

function mistral(tokenizer: Tokenizer): InfillFormat | undefined {
  // Codestral's first vocabulary left the markers unnamed, at the ids that they have had since.
  const isV3 = tokenizer.vocabulary.kind === "sentencepiece" && tokenizer.size === 32_768;
  const [prefix, suffix] = isV3 ? [11, 13] : [tokenizer.marker("[PREFIX]"), tokenizer.marker("[SUFFIX]")];
  if (prefix === undefined || suffix === undefined) return undefined;

  const [suffixes, prefixes] = [new EncodingCache(tokenizer, { continuation: true }), new EncodingCache(tokenizer)];
  return {
    name: "mistral",
    encode: (hole) =>
      tokenizer.start.concat(
        suffix,
        suffixes.encode(hole.suffix),
        prefix,
        prefixes.encodeJoined(textUpTo(hole), hole.typed),
      ),
  };
}

function prefixOnly(tokenizer: Tokenizer): InfillFormat {
  const cache = new EncodingCache(tokenizer);
  return {
    name: "prefix-only",
    encode: (hole) => tokenizer.start.concat(cache.encodeJoined(textUpTo(hole), hole.typed)),
  };
}

/** All that precedes the hole as one text, with Codestral's customary header on each file if there are several. */
function textUpTo({ files, path, prefix }: Hole): string {
  if (files.length === 0) return prefix;
  return [...files, { path, text: prefix }].map((file) => `+++++ ${file.path}\n${file.text}`).join("\n\n");
}

/**
 * The prompt for `hole` in at most `budget` tokens. Room for the typed text is set aside in large portions, so what is
 * given up, and with it the cache, stays the same for many keystrokes.
 */
export function fitPrompt(format: InfillFormat, hole: Hole, budget: number): number[] {
  const untyped = { ...hole, typed: "" };
  const portion = Math.ceil(budget / 16);
  for (let room = portion; ; room += portion) {
    const prompt = format.encode({ ...shrink(format, untyped, budget - room), typed: hole.typed });
    if (prompt.length <= budget || room > budget) return prompt;
  }
}

/** Gives up other files first, then the most distant text. */
function shrink(format: InfillFormat, hole: Hole, budget: number): Hole {
  const { files, prefix, suffix } = hole;
  if (format.encode(hole).length <= budget || (files.length === 0 && prefix === "" && suffix === "")) return hole;
  if (files.length > 0) return shrink(format, { ...hole, files: files.slice(1) }, budget);

  // What precedes the cursor tells the model more, so it gets about three times the room.
  const nearer = prefix.length > 3 * suffix.length ? { prefix: laterHalf(prefix) } : { suffix: earlierHalf(suffix) };
  return shrink(format, { ...hole, ...nearer }, budget);
}

/** Starts on a whole line if one begins near the cut, and otherwise, as in a minified file, on a whole character. */
function laterHalf(text: string): string {
  const half = text.slice(Math.ceil(text.length / 2));
  const lineStart = half.indexOf("\n") + 1;
  return lineStart > 0 && lineStart <= half.length / 2 ? half.slice(lineStart) : half.replace(/^\p{Surrogate}/u, "");
}

/** The mirror image of `laterHalf`. */
function earlierHalf(text: string): string {
  const half = text.slice(0, Math.floor(text.length / 2));
  const lineEnd = half.lastIndexOf("\n");
  return (lineEnd >= half.length / 2 ? half.slice(0, lineEnd) : half).replace(/[\r\p{Surrogate}]$/u, "");
}

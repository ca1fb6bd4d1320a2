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
  const section = (marker: number | undefined, text: string): number[] => [marker!, ...tokenizer.encode(text)];
  return {
    name: "qwen",
    encode: (hole) => [
      ...section(repository, `${hole.repository}\n`),
      ...hole.files.flatMap(({ path, text }) => [...section(file, `${path}\n`), ...tokenizer.encode(text)]),
      ...section(file, `${hole.path}\n`),
      ...tokenizer.start,
      ...section(prefix, hole.prefix),
      ...section(suffix, hole.suffix),
      ...section(middle, hole.typed),
    ],
  };
}

function mistral(tokenizer: Tokenizer): InfillFormat | undefined {
  // Codestral's first vocabulary left the markers unnamed, at the ids that they have had since.
  const isV3 = tokenizer.vocabulary.kind === "sentencepiece" && tokenizer.size === 32_768;
  const [prefix, suffix] = isV3 ? [11, 13] : [tokenizer.marker("[PREFIX]"), tokenizer.marker("[SUFFIX]")];
  if (prefix === undefined || suffix === undefined) return undefined;

  return {
    name: "mistral",
    encode: (hole) => [
      ...tokenizer.start,
      suffix,
      ...tokenizer.encode(hole.suffix, { continuation: true }),
      prefix,
      ...tokenizer.encode(textUpTo(hole)),
    ],
  };
}

function prefixOnly(tokenizer: Tokenizer): InfillFormat {
  return { name: "prefix-only", encode: (hole) => [...tokenizer.start, ...tokenizer.encode(textUpTo(hole))] };
}

/** All that precedes the hole as one text, with Codestral's customary header on each file if there are several. */
function textUpTo({ files, path, prefix, typed }: Hole): string {
  if (files.length === 0) return prefix + typed;
  return [...files, { path, text: prefix + typed }].map((file) => `+++++ ${file.path}\n${file.text}`).join("\n\n");
}

/** The prompt for `hole` in at most `budget` tokens. It gives up other files first, then the most distant text. */
export function fitPrompt(format: InfillFormat, hole: Hole, budget: number): number[] {
  const prompt = format.encode(hole);
  const { files, prefix, suffix } = hole;
  if (prompt.length <= budget || (files.length === 0 && prefix === "" && suffix === "")) return prompt;
  if (files.length > 0) return fitPrompt(format, { ...hole, files: files.slice(1) }, budget);

  // What precedes the cursor tells the model more, so it gets about three times the room.
  const nearer = prefix.length > 3 * suffix.length ? { prefix: laterHalf(prefix) } : { suffix: earlierHalf(suffix) };
  return fitPrompt(format, { ...hole, ...nearer }, budget);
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

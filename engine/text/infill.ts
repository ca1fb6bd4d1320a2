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

/** A part of a prompt: what the model expects first, a control token by its spelling, or text. */
export type Piece = "start" | { marker: string } | TextPiece;

export interface TextPiece {
  text: string;
  /** Follows `text`, and changes with each keystroke. */
  typed?: string;
  /** Whether it goes without SentencePiece's leading space. */
  continuation?: boolean;
}

export const LAYOUTS = {
  qwen: (hole: Hole): Piece[] => [
    { marker: "<|repo_name|>" },
    { text: `${hole.repository}\n` },
    ...hole.files.flatMap(({ path, text }) => [{ marker: "<|file_sep|>" }, { text: `${path}\n` }, { text }]),
    { marker: "<|file_sep|>" },
    { text: `${hole.path}\n` },
    "start",
    { marker: "<|fim_prefix|>" },
    { text: hole.prefix },
    { marker: "<|fim_suffix|>" },
    { text: hole.suffix },
    { marker: "<|fim_middle|>" },
    { text: "", typed: hole.typed },
  ],
  mistral: (hole: Hole): Piece[] => [
    "start",
    { marker: "[SUFFIX]" },
    { text: hole.suffix, continuation: true },
    { marker: "[PREFIX]" },
    { text: textUpTo(hole), typed: hole.typed },
  ],
  "prefix-only": (hole: Hole): Piece[] => ["start", { text: textUpTo(hole), typed: hole.typed }],
};

export type Layout = keyof typeof LAYOUTS;

export const QWEN_MARKERS = ["<|fim_prefix|>", "<|fim_suffix|>", "<|repo_name|>", "<|file_sep|>", "<|fim_middle|>"];
/** Codestral's first vocabulary left the markers unnamed, at the ids that they have had since. */
export const V3_MARKERS = { "[PREFIX]": 11, "[SUFFIX]": 13 };

/** What mistral-common puts before a suffix to take the leading space. In Tekken it also changes the first word's cut. */
export const LEAD = "\u263a";

export interface InfillFormat {
  name: Layout;
  encode(hole: Hole): number[];
}

/** The format that the model was trained on, judged by its metadata. */
export function infillFormat(tokenizer: Tokenizer, isCodestral: boolean): InfillFormat {
  const isV3 = tokenizer.vocabulary.kind === "sentencepiece" && tokenizer.size === 32_768;
  const unnamed: Record<string, number> = isV3 ? V3_MARKERS : {};
  const marker = (spelling: string): number | undefined => unnamed[spelling] ?? tokenizer.marker(spelling);
  const name = chooseLayout((spelling) => marker(spelling) !== undefined, isCodestral);

  const cache = new EncodingCache(tokenizer);
  const encode = (piece: Piece): readonly number[] => {
    if (piece === "start") return tokenizer.start;
    if ("marker" in piece) return [marker(piece.marker)!];
    if (piece.continuation) return cache.encode(LEAD + piece.text).slice(cache.encode(LEAD).length);
    return piece.typed === undefined ? cache.encode(piece.text) : cache.encodeJoined(piece.text, piece.typed);
  };
  return { name, encode: (hole) => new Array<number>().concat(...LAYOUTS[name](hole).map(encode)) };
}

export function chooseLayout(hasMarker: (spelling: string) => boolean, isCodestral: boolean): Layout {
  if (QWEN_MARKERS.every(hasMarker)) return "qwen";
  // Every Mistral vocabulary since v3 has the markers, but only Codestral learned to use them.
  return isCodestral && Object.keys(V3_MARKERS).every(hasMarker) ? "mistral" : "prefix-only";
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
    const prompt = format.encode({
      ...shrink(untyped, (it) => format.encode(it).length <= budget - room),
      typed: hole.typed,
    });
    if (prompt.length <= budget || room > budget) return prompt;
  }
}

/** Gives up other files first, then the most distant text. */
export function shrink(hole: Hole, fits: (hole: Hole) => boolean): Hole {
  const { files, prefix, suffix } = hole;
  if (fits(hole) || (files.length === 0 && prefix === "" && suffix === "")) return hole;
  if (files.length > 0) return shrink({ ...hole, files: files.slice(1) }, fits);

  // What precedes the cursor tells the model more, so it gets about three times the room.
  const nearer = prefix.length > 3 * suffix.length ? { prefix: laterHalf(prefix) } : { suffix: earlierHalf(suffix) };
  return shrink({ ...hole, ...nearer }, fits);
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

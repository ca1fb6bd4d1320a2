/** How a family of byte-pair tokenizers cuts text into the words that merges never cross. */
export interface Splitter {
  /** Applied in turn, each to the pieces of the one before, in the syntax of `tokenizer.json`. */
  patterns: string[];
  normalize?: "NFC";
  /** Whether a word that is in the vocabulary is taken whole, whatever the merges would make of it. */
  wholeWords?: boolean;
  addBos?: boolean;
}

export const GPT2_PATTERN = String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`;
export const DIGIT_PATTERN = String.raw`\p{N}`;

const WORD = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+`;
const SIGNS = String.raw` ?[^\s\p{L}\p{N}]+`;
const SPACE = String.raw`\s*[\r\n]+|\s+(?!\S)|\s+`;
const LEAD = String.raw`[^\r\n\p{L}\p{N}]?`;
const UPPER = String.raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`;
const LOWER = String.raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`;

/** By GGUF's `tokenizer.ggml.pre`. */
export const SPLITTERS: ReadonlyMap<string, Splitter> = new Map([
  ["gpt-2", { patterns: [GPT2_PATTERN] }],
  ["smollm", { patterns: [DIGIT_PATTERN, GPT2_PATTERN] }],
  ["qwen2", { patterns: [String.raw`${WORD}|\p{N}|${SIGNS}[\r\n]*|${SPACE}`], normalize: "NFC" }],
  [
    "llama-bpe",
    { patterns: [String.raw`${WORD}|\p{N}{1,3}|${SIGNS}[\r\n]*|${SPACE}`], wholeWords: true, addBos: true },
  ],
  [
    "tekken",
    {
      patterns: [String.raw`${LEAD}${UPPER}*${LOWER}+|${LEAD}${UPPER}+${LOWER}*|\p{N}|${SIGNS}[\r\n/]*|${SPACE}`],
      wholeWords: true,
      addBos: true,
    },
  ],
]);

export function wordSplitter({ patterns, normalize }: Splitter): (text: string) => string[] {
  // JavaScript's \s includes U+FEFF and leaves out U+0085, unlike the reference's.
  const expressions = patterns.map(
    (pattern) =>
      new RegExp(`(${pattern.replaceAll("\\s", "\\p{White_Space}").replaceAll("\\S", "\\P{White_Space}")})`, "u"),
  );
  return (text) =>
    expressions.reduce(
      (pieces, expression) => pieces.flatMap((piece) => piece.split(expression).filter((word) => word !== "")),
      [normalize ? normalized(text, normalize) : text],
    );
}

/** Ordering a run of combining marks takes quadratic time, so runs longer than any language has are cut up first. */
function normalized(text: string, form: string): string {
  return text
    .split(/(\p{M}{64})/u)
    .map((piece) => piece.normalize(form))
    .join("");
}

import { z } from "zod";
import { spellBytes } from "../../text/byte-pair.ts";
import { SPLITTERS } from "../../text/splitters.ts";
import { TokenType, type BytePairVocabulary } from "../../text/vocabulary.ts";
import { TEKKEN_JSON } from "./checkpoint-files.ts";
import { readJson } from "./json-file.ts";
import { foreignTokenizer, unknownSplitter } from "./tokenizer-json.ts";

/** Files up to v7 need not list their control tokens, which are these. */
const EARLY_CONTROL_TOKENS = `<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS]
  [/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] [SYSTEM_PROMPT]
  [/SYSTEM_PROMPT] [TOOL_CONTENT]`.split(/\s+/);

const tekkenKeys = z
  .object({
    config: z.object({
      pattern: z.string(),
      version: z.string().regex(/^v\d+$/),
      default_vocab_size: z.uint32(),
      default_num_special_tokens: z.uint32(),
    }),
    vocab: z.array(z.object({ token_bytes: z.string() })),
    special_tokens: z.array(z.object({ token_str: z.string() })).nullish(),
  })
  .refine(({ config, vocab }) => {
    const used = config.default_vocab_size - config.default_num_special_tokens;
    return used >= 256 && used <= vocab.length;
  }, "as many tokens as its config says");

/** Mistral's own vocabulary file, of at most `size` tokens, or undefined if the folder has none. */
export async function readTekkenJson(folder: string, size: number): Promise<BytePairVocabulary | undefined> {
  const keys = await readJson(tekkenKeys, folder, TEKKEN_JSON);
  if (!keys) return undefined;
  const { pattern, version, default_vocab_size: total, default_num_special_tokens: reserved } = keys.config;
  if (pattern !== SPLITTERS.get("tekken")!.patterns[0]) throw unknownSplitter();
  if (total > size) throw foreignTokenizer(TEKKEN_JSON, size);

  const named = keys.special_tokens?.map(({ token_str }) => token_str) ?? EARLY_CONTROL_TOKENS;
  const control = Array.from({ length: reserved }, (_, id) => named[id] ?? `<SPECIAL_${id}>`);
  // The file goes on past the tokens that the model has.
  const text = keys.vocab
    .slice(0, total - reserved)
    .map((token) => spellBytes(Buffer.from(token.token_bytes, "base64")));
  return {
    kind: "byte-pair",
    splitter: "tekken",
    pieces: [...control, ...text],
    types: [...control.map(() => TokenType.control), ...text.map(() => TokenType.normal)],
    merges: mergesOf(text),
    addBos: true,
    // GGUF has no key for the version, so it goes where llama.cpp's converter puts it when there is no template.
    chatTemplate: `mistral-${version}-tekken`,
  };
}

/** Tekken joins whichever neighbours make the earliest token. As merges, that is every way to cut each token in two. */
function mergesOf(pieces: string[]): string[] {
  const ranks = new Map(pieces.map((piece, rank) => [piece, rank]));
  return pieces.flatMap((piece) => {
    const cuts: [left: string, right: string][] = [];
    for (let at = 1; at < piece.length; at++) {
      const [left, right] = [piece.slice(0, at), piece.slice(at)];
      if (ranks.has(left) && ranks.has(right)) cuts.push([left, right]);
    }
    return cuts.sort(([a], [b]) => ranks.get(a)! - ranks.get(b)!).map((pair) => pair.join(" "));
  });
}

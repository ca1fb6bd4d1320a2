import { mergePairs } from "./merge.ts";
import { SPLITTERS, wordSplitter } from "./splitters.ts";
import { textPieces, type BytePairVocabulary, type Encoding } from "./vocabulary.ts";

/** The character that stands for each byte in a piece: itself if it is visible, or else the next from U+0100 on. */
const ALPHABET: string[] = [];
for (let byte = 0, spare = 256; byte < 256; byte++) {
  const visible = byte > 32 && (byte < 127 || byte > 160) && byte !== 173;
  ALPHABET.push(String.fromCharCode(visible ? byte : spare++));
}
const BYTE_OF = new Map(ALPHABET.map((letter, byte) => [letter, String.fromCharCode(byte)]));

/** The piece that stands for these bytes. */
export function spellBytes(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => ALPHABET[byte]!).join("");
}

/** Byte-level BPE, as in GPT-2, Qwen, SmolLM and Mistral's Tekken. */
export function bytePair(vocabulary: BytePairVocabulary): Encoding {
  const splitter = SPLITTERS.get(vocabulary.splitter)!;
  const split = wordSplitter(splitter);
  const ids = textPieces(vocabulary);
  const ranks = new Map<string, number>();
  vocabulary.merges.forEach((pair, rank) => ranks.set(pair, rank));

  const encodeWord = (word: string): number[] => {
    const letters = Array.from(Buffer.from(word), (byte) => ALPHABET[byte]!);
    const whole = splitter.wholeWords ? ids.get(letters.join("")) : undefined;
    if (whole !== undefined) return [whole];
    // SmolLM has no token for a few control bytes, and its reference drops them too.
    return mergePairs(letters, (left, right) => ranks.get(`${left} ${right}`)).flatMap((piece) => ids.get(piece) ?? []);
  };

  return {
    addBos: vocabulary.addBos ?? splitter.addBos ?? false,
    // Every splitter ends a word there.
    hasSeams: true,
    encode(text: string): number[] {
      const seen = new Map<string, number[]>();
      return split(text).flatMap((word) => seen.get(word) ?? seen.set(word, encodeWord(word)).get(word)!);
    },
    bytes: (token) => vocabulary.pieces[token]!.replace(/[^\0-\xff]/g, (letter) => BYTE_OF.get(letter) ?? ""),
  };
}

import { mergePairs } from "./merge.ts";
import { textPieces, toBytes, TokenType, type Encoding, type SentencePieceVocabulary } from "./vocabulary.ts";

const SPACE = "\u2581";

/** SentencePiece's BPE with byte fallback, as in Llama 2, Mistral 7B and Codestral. */
export function sentencePiece(vocabulary: SentencePieceVocabulary): Encoding {
  const { pieces, types, scores, addSpace } = vocabulary;
  const ids = textPieces(vocabulary);
  // Equal scores must share a rank: all the runs of spaces tie, and then the leftmost wins.
  const rankOfScore = new Map([...new Set(scores)].sort((a, b) => b - a).map((score, rank) => [score, rank]));
  const ranks = new Map([...ids].map(([piece, id]) => [piece, rankOfScore.get(scores[id]!)]));

  // A byte token is spelled <0x41>.
  const byteOf = (token: number): number => Number(pieces[token]!.slice(1, -1));
  const byteTokens = new Map(types.flatMap((type, token) => (type === TokenType.byte ? [[byteOf(token), token]] : [])));
  const spellOut = (piece: string): number[] => [...Buffer.from(piece)].flatMap((byte) => byteTokens.get(byte) ?? []);

  return {
    addBos: vocabulary.addBos ?? true,
    hasSeams: !ids.keys().some((piece) => /[A-Za-z][\u2581\r\n]/.test(piece)),
    encode(text: string, continuation: boolean): number[] {
      const spaced = addSpace && !continuation && text !== "" ? ` ${text}` : text;
      const merged = mergePairs(Array.from(spaced.replaceAll(" ", SPACE)), (left, right) => ranks.get(left + right));
      return merged.flatMap((piece) => ids.get(piece) ?? spellOut(piece));
    },
    bytes: (token) =>
      types[token] === TokenType.byte
        ? String.fromCharCode(byteOf(token))
        : toBytes(pieces[token]!.replaceAll(SPACE, " ")),
  };
}

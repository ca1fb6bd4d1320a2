/** GGUF's token types, which are SentencePiece's. */
export const TokenType = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 } as const;

interface Pieces {
  pieces: string[];
  types: number[];
  bos?: number;
  eos?: number;
  /** Whether every prompt starts with `bos`. Unset, that follows from the kind of tokenizer. */
  addBos?: boolean;
  /** The Jinja source that came with the model, if any did. */
  chatTemplate?: string;
}

export interface BytePairVocabulary extends Pieces {
  kind: "byte-pair";
  /** GGUF's name for the rules that split text into words. */
  splitter: string;
  merges: string[];
}

export interface SentencePieceVocabulary extends Pieces {
  kind: "sentencepiece";
  scores: number[];
  addSpace: boolean;
}

export type Vocabulary = BytePairVocabulary | SentencePieceVocabulary;

/** A run of bytes, one to a character, so that it can be compared, sorted and used as a key. */
export type Bytes = string;

/** What differs between kinds of tokenizer. */
export interface Encoding {
  addBos: boolean;
  /** Whether a text can be encoded in two parts wherever a space or a line break follows an ASCII letter. */
  hasSeams: boolean;
  encode(text: string, continuation: boolean): number[];
  /** The bytes of a normal or byte token. */
  bytes(token: number): Bytes;
}

export function toBytes(text: string): Bytes {
  return Buffer.from(text).toString("latin1");
}

/** The ids of the pieces that text may become. Control and added tokens are left out, so text never turns into one. */
export function textPieces({ pieces, types }: Vocabulary): Map<string, number> {
  const ids = new Map<string, number>();
  pieces.forEach((piece, id) => types[id] === TokenType.normal && ids.set(piece, id));
  return ids;
}

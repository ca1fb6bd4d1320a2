import { bytePair } from "./byte-pair.ts";
import { sentencePiece } from "./sentencepiece.ts";
import { toBytes, TokenType, type Bytes, type Encoding, type Vocabulary } from "./vocabulary.ts";

/** About a million tokens, four times the longest context of any model that Galerne knows. */
const MAX_CHARACTERS = 4 * 2 ** 20;

export class Tokenizer {
  private readonly encoding: Encoding;
  private readonly markers = new Map<string, number>();

  constructor(readonly vocabulary: Vocabulary) {
    this.encoding = vocabulary.kind === "byte-pair" ? bytePair(vocabulary) : sentencePiece(vocabulary);
    vocabulary.pieces.forEach((piece, id) => vocabulary.types[id] !== TokenType.normal && this.markers.set(piece, id));
  }

  get size(): number {
    return this.vocabulary.pieces.length;
  }

  /** What the model expects before any text: its BOS token, or nothing. */
  get start(): number[] {
    const { bos } = this.vocabulary;
    return this.encoding.addBos && bos !== undefined ? [bos] : [];
  }

  /** Never gives a control token, whatever `text` spells. A `continuation` gets no SentencePiece leading space. */
  encode(text: string, { continuation = false }: { continuation?: boolean } = {}): number[] {
    if (text.length > MAX_CHARACTERS) {
      throw new Error(`The text has ${text.length} characters, and the limit is ${MAX_CHARACTERS}. Send a part of it.`);
    }
    return this.encoding.encode(text, continuation);
  }

  /** A late offset in `text` whose tokens up to there stay the same whatever follows, or 0. */
  lastSeam(text: string): number {
    for (let offset = this.encoding.hasSeams ? text.length - 1 : 0; offset > 0; offset--) {
      if (" \r\n".includes(text[offset]!) && /[A-Za-z]/.test(text[offset - 1]!)) return offset;
    }
    return 0;
  }

  /** The id of a control or added token, by its spelling. */
  marker(spelling: string): number | undefined {
    return this.markers.get(spelling);
  }

  /** Whether `encode` can give this token. */
  isText(token: number): boolean {
    const type = this.vocabulary.types[token];
    return type === TokenType.normal || type === TokenType.byte;
  }

  /** What a generated token adds to the text, or undefined for a control token, which ends it. */
  bytes(token: number): Bytes | undefined {
    if (token === this.vocabulary.eos) return undefined;
    if (this.isText(token)) return this.encoding.bytes(token);
    const piece = this.vocabulary.pieces[token]!;
    // Converters before mid-2024 typed Qwen's markers as user-defined.
    return this.vocabulary.types[token] === TokenType.userDefined && !/^<\|.+\|>$/.test(piece)
      ? toBytes(piece)
      : undefined;
  }
}

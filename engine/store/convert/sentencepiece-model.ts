import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { TokenType } from "../../text/vocabulary.ts";
import { SUPPORTED_MODELS } from "../gguf-keys.ts";

export interface SentencePieceModel {
  pieces: { text: string; score: number; type: number }[];
  addSpace: boolean;
}

// Field numbers, from sentencepiece_model.proto.
const MODEL = { pieces: 1, trainer: 2, normalizer: 3 };
const PIECE = { text: 1, score: 2, type: 3 };
const TRAINER = { algorithm: 3, spaceAsSuffix: 24, byteFallback: 35 };
const NORMALIZER = { characterMap: 2, addSpace: 3, trimSpaces: 4, escapeSpaces: 5 };
const BPE = 2;

/** Reads tokenizer.model, and refuses any that our SentencePiece would get wrong. */
export async function readSentencePieceModel(folder: string, file: string): Promise<SentencePieceModel> {
  const { pieces, trainer, normalizer } = parseModel(await readFile(join(folder, file)), file);
  const unsupported = Object.entries({
    "an algorithm other than BPE": trainer.number(TRAINER.algorithm) !== BPE,
    "no byte fallback": !trainer.number(TRAINER.byteFallback),
    "spaces at the ends of words": trainer.number(TRAINER.spaceAsSuffix),
    "rules that rewrite text":
      normalizer.bytes(NORMALIZER.characterMap).length > 0 ||
      normalizer.number(NORMALIZER.trimSpaces) !== 0 ||
      normalizer.number(NORMALIZER.escapeSpaces) === 0,
  }).find(([, applies]) => applies);
  if (unsupported) {
    throw new Error(`${file} has ${unsupported[0]}, which Galerne does not support. ${SUPPORTED_MODELS}`);
  }
  return { pieces, addSpace: normalizer.number(NORMALIZER.addSpace) !== 0 };
}

function parseModel(
  bytes: Buffer,
  file: string,
): Pick<SentencePieceModel, "pieces"> & { trainer: Message; normalizer: Message } {
  try {
    const model = new Message(bytes);
    const pieces = model.list(MODEL.pieces).map((bytes) => {
      const piece = new Message(bytes);
      return {
        // Not the library's decoder, which drops a leading U+FEFF.
        text: Buffer.from(piece.bytes(PIECE.text)).toString(),
        score: piece.number(PIECE.score) ?? 0,
        type: piece.number(PIECE.type) ?? TokenType.normal,
      };
    });
    // The specifications come last, so a file that is cut between two pieces lacks them.
    if (model.list(MODEL.normalizer).length === 0) throw new RangeError("no normalizer");
    return {
      pieces,
      trainer: new Message(model.bytes(MODEL.trainer)),
      normalizer: new Message(model.bytes(MODEL.normalizer)),
    };
  } catch (error) {
    throw new Error(`${file} is not a whole SentencePiece model. Download it again`, { cause: error });
  }
}

/** A protobuf message's fields, by number. */
class Message {
  private readonly fields: { field: number; value: number | Uint8Array }[] = [];

  constructor(bytes: Uint8Array) {
    for (const reader = new BinaryReader(bytes); reader.pos < reader.len;) {
      const [field, wireType] = reader.tag();
      if (wireType === WireType.Varint) this.fields.push({ field, value: reader.uint32() });
      else if (wireType === WireType.Bit32) this.fields.push({ field, value: reader.float() });
      else if (wireType === WireType.LengthDelimited) this.fields.push({ field, value: reader.bytes() });
      else reader.skip(wireType, field);
    }
  }

  number(wanted: number): number | undefined {
    return this.values(wanted).findLast((value) => typeof value === "number");
  }

  bytes(wanted: number): Uint8Array {
    return this.list(wanted).at(-1) ?? new Uint8Array();
  }

  list(wanted: number): Uint8Array[] {
    return this.values(wanted).filter((value) => typeof value !== "number");
  }

  private values(wanted: number): (number | Uint8Array)[] {
    return this.fields.filter(({ field }) => field === wanted).map(({ value }) => value);
  }
}

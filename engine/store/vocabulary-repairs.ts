import { TokenType, type Vocabulary } from "../text/vocabulary.ts";

/** Tekken is known by its layout: Mistral's control tokens, and from id 1,000 the bytes, of which "Ā" spells 0. */
export function isTekken(pieces: readonly (string | undefined)[]): boolean {
  return pieces[3] === "[INST]" && pieces[1000] === "\u0100";
}

/** Codestral Mamba's config gives `<unk>` as both ends of a text, and files converted from it repeat that. */
export function withTrueEnds(vocabulary: Vocabulary): Vocabulary {
  const { pieces, types } = vocabulary;
  const repaired = (id: number | undefined, spelling: string): number | undefined => {
    const isWrong = id === undefined || types[id] === TokenType.unknown || pieces[id] === "<unk>";
    const named = isWrong ? pieces.indexOf(spelling) : -1;
    return types[named] === TokenType.control ? named : id;
  };
  return { ...vocabulary, bos: repaired(vocabulary.bos, "<s>"), eos: repaired(vocabulary.eos, "</s>") };
}

// Models with real vocabularies that write what they are told to, so that real servers have tool calls to parse.
import { rowsInMemory } from "../../../bench/seeded/weights.ts";
import { vocabularyMetadata } from "../../../engine/store/gguf-vocabulary.ts";
import { ModelFile } from "../../../engine/store/model-file.ts";
import { TokenType } from "../../../engine/text/vocabulary.ts";
import { fixture } from "../../support/fixtures.ts";
import { writeTinyModel } from "../../support/tiny-model.ts";

const WIDTH = 32;

/**
 * Each token of a chain is followed by the next, whatever came before. A token that the vocabulary lacks takes the
 * place of a spare one, and is a control token if it is in square brackets.
 */
async function writePuppet(source, spare, chains) {
  const { vocabulary } = await ModelFile.open(fixture(source));
  const [pieces, types] = [[...vocabulary.pieces], [...vocabulary.types]];
  const idOf = (piece) => {
    if (!pieces.includes(piece)) {
      const id = pieces.findIndex((it) => spare.test(it));
      [pieces[id], types[id]] = [piece, piece.startsWith("[") ? TokenType.control : TokenType.normal];
    }
    return pieces.indexOf(piece);
  };
  const links = chains.flatMap((chain) => chain.slice(1).map((next, index) => [idOf(chain[index]), idOf(next)]));

  // The layers add nothing, so an embedding with one 1 in it picks a column of the output matrix.
  const weights = { "token_embd.weight": links.map(([from]) => from), "output.weight": links.map(([, to]) => to) };
  return writeTinyModel({
    config: { layers: 1, width: WIDTH, heads: 1, kvHeads: 1, headSize: WIDTH, vocabulary: pieces.length },
    edit(metadata, tensors) {
      for (const key of Object.keys(metadata)) if (key.startsWith("tokenizer.")) delete metadata[key];
      Object.assign(metadata, vocabularyMetadata({ ...vocabulary, pieces, types }));
      for (const [name, { rows, columns }] of tensors) {
        const values = new Float32Array(rows * columns).fill(rows === 1 ? 5 : 0);
        weights[name]?.forEach((token, link) => (values[token * WIDTH + link] = 1));
        tensors.set(name, rowsInMemory("F32", rows, columns, new Uint8Array(values.buffer)));
      }
    },
  });
}

/** Fills a hole with "filled", and then writes a marker that no server stops at by itself. */
export function qwenPuppet() {
  return writePuppet("qwen2-q8_0", /^\[PAD\d+\]$/, [
    ["<|fim_middle|>", "filled", "<|fim_suffix|>", "overrun", "<|endoftext|>"],
  ]);
}

/** Thinks and calls a tool in Mistral's v13 format, and answers the result with "Done". */
export function devstralPuppet(source) {
  return writePuppet(source, /^(<SPECIAL|\[control)_\d{3}.$/, [
    ["[/INST]", "[THINK]", "Hmm", "[/THINK]", "[TOOL_CALLS]", "read", "[ARGS]", '{"file_path":', '"a.py"}', "</s>"],
    ["[/TOOL_RESULTS]", "Done", "</s>"],
  ]);
}

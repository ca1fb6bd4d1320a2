import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import * as fc from "fast-check";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, describe, expect, test } from "vitest";
import { NATIVE } from "../../engine/store/convert/checkpoint-files.ts";
import { checkpointFiles, convertCheckpoint, describeCheckpoint } from "../../engine/store/convert/convert.ts";
import { toQ8_0 } from "../../engine/store/convert/quantize.ts";
import { storedRows } from "../../engine/store/convert/stored-rows.ts";
import { readFloats } from "../../engine/store/floats.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { SPLITTERS } from "../../engine/text/splitters.ts";
import { TokenType } from "../../engine/text/vocabulary.ts";

const scratch = mkdtempSync(join(tmpdir(), "galerne-convert-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const CONFIG = {
  model_type: "llama",
  num_hidden_layers: 1,
  hidden_size: 32,
  // No multiple of 32, so ffn_down cannot be Q8_0.
  intermediate_size: 48,
  num_attention_heads: 2,
  num_key_value_heads: 1,
  vocab_size: 8,
  max_position_embeddings: 8192,
  tie_word_embeddings: true,
};

const BYTE_LEVEL = { type: "ByteLevel", add_prefix_space: false };
const TOKENIZER = {
  pre_tokenizer: BYTE_LEVEL,
  model: { type: "BPE", vocab: { a: 0, b: 1, ab: 2, ["__proto__"]: 3 }, merges: [["a", "b"]] },
  added_tokens: [
    { id: 4, content: "<end>", special: true },
    { id: 5, content: "<|fim_prefix|>", special: false },
    { id: 6, content: "<tool_call>", special: false },
  ],
};

const LAYER = "model.layers.0.";
const TENSORS = Object.entries({
  "model.embed_tokens.weight": [8, 32],
  "model.norm.weight": [32],
  [`${LAYER}input_layernorm.weight`]: [32],
  [`${LAYER}self_attn.q_proj.weight`]: [32, 32],
  [`${LAYER}self_attn.k_proj.weight`]: [16, 32],
  [`${LAYER}self_attn.v_proj.weight`]: [16, 32],
  [`${LAYER}self_attn.o_proj.weight`]: [32, 32],
  [`${LAYER}post_attention_layernorm.weight`]: [32],
  [`${LAYER}mlp.gate_proj.weight`]: [48, 32],
  [`${LAYER}mlp.up_proj.weight`]: [48, 32],
  [`${LAYER}mlp.down_proj.weight`]: [32, 48],
});

/** Exact in all three input types. */
const weight = (i) => (((i * 37) % 251) - 125) / 64;
const ENCODERS = {
  F32: (values) => values,
  F16: (values) => new Float16Array(values),
  BF16: (values) => Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16),
  I32: (values) => new Int32Array(values),
};

function safetensors(tensors = TENSORS, { dtype = "F32", valueAt = weight, claims = {} } = {}) {
  const header = { __metadata__: { format: "pt" } };
  let end = 0;
  const data = tensors.map(([name, shape]) => {
    const values = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => valueAt(i));
    const bytes = Buffer.from(ENCODERS[dtype](values).buffer);
    header[name] = { dtype, shape, data_offsets: [end, (end += bytes.length)], ...claims };
    return bytes;
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([u64(json.length), json, ...data]);
}

function u64(value) {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
}

function sentencePieceModel({
  algorithm = 2,
  byteFallback = true,
  trimSpaces = false,
  pieces = ["\ufeffa", "b"],
} = {}) {
  const writer = new BinaryWriter();
  const message = (field) => writer.tag(field, WireType.LengthDelimited).fork();
  for (const [id, piece] of pieces.entries()) {
    message(1)
      .tag(1, WireType.LengthDelimited)
      .string(piece)
      .tag(2, WireType.Bit32)
      .float(-1 - id)
      .join();
  }
  message(2).tag(3, WireType.Varint).uint32(algorithm).tag(35, WireType.Varint).bool(byteFallback).join();
  message(3).tag(4, WireType.Varint).bool(trimSpaces).join();
  return Buffer.from(writer.finish());
}

/** A tiny model's folder, in which `changes` replace files, or remove them with undefined. */
function checkpoint(changes = {}, name = "model") {
  const folder = join(mkdtempSync(join(scratch, "case-")), name);
  mkdirSync(folder);
  const files = { "config.json": CONFIG, "tokenizer.json": TOKENIZER, "model.safetensors": safetensors(), ...changes };
  for (const [file, content] of Object.entries(files)) {
    if (content === undefined) continue;
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(folder, file), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}

const configured = (keys) => ({ "config.json": { ...CONFIG, ...keys } });
const tokenizing = (keys) => ({ "tokenizer.json": { ...TOKENIZER, ...keys } });
const weights = (content) => ({ "model.safetensors": content });
const sentencePiece = (content) => ({ "tokenizer.json": undefined, "tokenizer.model": content });
const PARAMS = { dim: 32, n_layers: 1, hidden_dim: 48, n_heads: 2, n_kv_heads: 1, vocab_size: 8, norm_eps: 1e-5 };
const native = (keys) => ({ "config.json": undefined, "params.json": { ...PARAMS, ...keys } });
const tekken = (keys = {}) => ({
  "tekken.json": {
    config: {
      pattern: SPLITTERS.get("tekken").patterns[0],
      ...{ version: "v7", default_vocab_size: 1256, default_num_special_tokens: 1000, ...keys },
    },
    vocab: Array.from({ length: 256 }, (_, byte) => ({ token_bytes: Buffer.of(byte).toString("base64") })),
  },
});
const described = (changes) => describeCheckpoint(checkpoint({ ...changes, ...weights(undefined) }));

async function converted(changes, name) {
  const { bytes, chunks } = await convertCheckpoint(checkpoint(changes, name));
  const gguf = await buffer(chunks);
  expect(gguf.length).toBe(bytes);
  return gguf;
}

const [FIRST, SECOND] = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"];
const INDEX = "model.safetensors.index.json";
const SHARDED = {
  ...weights(undefined),
  [FIRST]: safetensors(TENSORS.slice(0, 4)),
  [SECOND]: safetensors(TENSORS.slice(4)),
  [INDEX]: { weight_map: Object.fromEntries(TENSORS.map(([name], i) => [name, i < 4 ? FIRST : SECOND])) },
};
const STALE_SHARD = { "model-00001-of-00003.safetensors": safetensors(TENSORS.slice(0, 1), { valueAt: () => 1 }) };

describe("the files that conversion needs", () => {
  test("leave out duplicates, adapters and other formats", () => {
    const description = ["config.json", "tokenizer.json", "tokenizer.model", "tokenizer_config.json", INDEX];
    const others = ["README.md", "consolidated.safetensors", "consolidated-00001-of-00002.safetensors", `._${FIRST}`];
    const names = [SECOND, FIRST, ...others, "adapter_model.safetensors", "pytorch_model.bin", ...description];
    expect(checkpointFiles(names)).toEqual({ description, weights: [FIRST, SECOND] });
    expect(checkpointFiles([...names, "model.safetensors"]).weights).toEqual(["model.safetensors"]);
  });

  test("are those of one layout", () => {
    const shared = ["tekken.json", "chat_template.jinja"];
    const names = ["params.json", "consolidated.safetensors", "config.json", ...shared];
    expect(checkpointFiles([...names, FIRST, SECOND])).toEqual({
      description: ["config.json", ...shared],
      weights: [FIRST, SECOND],
    });
    expect(checkpointFiles(names)).toEqual({
      description: ["params.json", ...shared],
      weights: ["consolidated.safetensors"],
    });
  });

  test.each([
    [["tokenizer.json", "model.safetensors"], "no config.json"],
    [["config.json", "vocab.json", "model.safetensors"], "no tokenizer.json, tokenizer.model or tekken.json"],
    [["config.json", "tokenizer.json", "pytorch_model.bin"], "no model.safetensors"],
    [["adapter_config.json", "tokenizer.json", "adapter_model.safetensors"], "it is an adapter"],
  ])("are not all among %j", (names, reason) => expect(() => checkpointFiles(names)).toThrow(reason));
});

test("the result is a model file that holds what was described, each tensor in its format", async () => {
  const path = join(scratch, "tiny.gguf");
  writeFileSync(path, await converted());
  const file = await ModelFile.open(path);
  expect({ config: file.config, vocabulary: file.vocabulary }).toEqual(await described());

  const tensors = ["token_embd", "output_norm", "blk.0.ffn_down"].map((name) => file.tensor(`${name}.weight`));
  expect(tensors.map(({ format }) => format)).toEqual(["Q8_0", "F32", "F16"]);
  expect([...(await readFloats(tensors[2]))]).toEqual(Array.from({ length: 32 * 48 }, (_, i) => weight(i)));
});

describe("the result is the same", () => {
  const fromNotepad = (json) => `\ufeff${JSON.stringify(json, null, 2).replaceAll("\n", "\r\n")}`;
  test.each(
    Object.entries({
      "from F16": weights(safetensors(TENSORS, { dtype: "F16" })),
      "from BF16": weights(safetensors(TENSORS, { dtype: "BF16" })),
      "from shards": SHARDED,
      "from shards with no index": { ...SHARDED, [INDEX]: undefined },
      "beside a shard of an earlier save": { ...SHARDED, ...STALE_SHARD },
      "with saved RoPE frequencies": weights(safetensors([...TENSORS, [`${LAYER}self_attn.rotary_emb.inv_freq`, [8]]])),
      "beside an image encoder": weights(
        safetensors([
          ...TENSORS.map(([name, shape]) => [name.replace("model.", "model.language_model."), shape]),
          ["model.vision_tower.ln_pre.weight", [8]],
        ]),
      ),
      "with merges as strings": tokenizing({ model: { ...TOKENIZER.model, merges: ["a b"] } }),
      "with the path that it was saved from": configured({ _name_or_path: "/models/codestral" }),
      "with a BOM and CRLF": {
        ...SHARDED,
        [INDEX]: fromNotepad(SHARDED[INDEX]),
        "config.json": fromNotepad(CONFIG),
        "tokenizer.json": fromNotepad(TOKENIZER),
        "tokenizer_config.json": fromNotepad({}),
      },
    }),
  )("%s", async (_, changes) => expect(await converted(changes)).toEqual(await converted()));

  test("in a folder of another name", async () => expect(await converted({}, "Codestral")).toEqual(await converted()));
});

describe("the description", () => {
  const qwenWindow = { model_type: "qwen2", sliding_window: 512, max_window_layers: 0 };
  test.each([
    [{ rope_theta: 5e5 }, { ropeBase: 5e5 }],
    [{ rope_parameters: { rope_type: "default", rope_theta: 1e6 } }, { ropeBase: 1e6 }],
    [{ _name_or_path: "mistralai/Codestral-22B-v0.1" }, { name: "Codestral-22B-v0.1" }],
    [
      { model_type: "mistral", sliding_window: 512 },
      { architecture: "llama", window: 512, trainedContext: 8192 },
    ],
    [{ model_type: "mistral", sliding_window: null }, { window: undefined }],
    [{ model_type: "mistral" }, { window: 4096 }],
    [{ model_type: "mixtral" }, { window: undefined, ropeBase: 1e6, experts: { count: 8, used: 2 } }],
    [
      { model_type: "ministral", num_hidden_layers: 2, layer_types: ["full_attention", "sliding_attention"] },
      { window: undefined, trainedContext: 4096 },
    ],
    [
      {
        model_type: "mistral3",
        text_config: { ...CONFIG, model_type: undefined, sliding_window: null, rope_theta: 1e9 },
      },
      { architecture: "llama", ropeBase: 1e9 },
    ],
    [
      { rope_scaling: { type: "yarn", factor: 4, original_max_position_embeddings: 2048, attention_factor: 1.25 } },
      { architecture: "mistral3", yarn: { factor: 4, originalContext: 2048, betaFast: 32, betaSlow: 1, gain: 1.25 } },
    ],
    [{ ...qwenWindow, use_sliding_window: false }, { window: undefined }],
    [{ ...qwenWindow, use_sliding_window: true }, { window: 512 }],
    [
      { ...qwenWindow, use_sliding_window: true, max_window_layers: 1 },
      { window: undefined, trainedContext: 8192 },
    ],
  ])("of %j has %j", async (keys, expected) =>
    expect((await described(configured(keys))).config).toMatchObject(expected),
  );

  test.each([
    [{ sliding_window: 4096 }, { window: 4096, ropeBase: 1e4, trainedContext: 32_768 }],
    [
      { sliding_window: "4096", rope_theta: 1e6 },
      { window: 4096, ropeBase: 1e6 },
    ],
    [
      { sliding_window: [null, 2048], rope_theta: 1e8 },
      { window: undefined, trainedContext: 2048 },
    ],
    [{ moe: { num_experts: 4, num_experts_per_tok: 3 } }, { experts: { count: 4, used: 3 }, ropeBase: 1e6 }],
    [
      { model_type: "mamba", n_groups: 1 },
      { architecture: "mamba2", inner: 64, heads: 1, stateSize: 128 },
    ],
  ])("of the params.json %j has %j", async (keys, expected) =>
    expect((await described(native(keys))).config).toMatchObject(expected),
  );

  test("reads Python's bare Infinity, and leaves the word alone in a string", async () => {
    const keys = {
      ...CONFIG,
      model_type: "mamba2",
      n_groups: 1,
      _name_or_path: "a/Infinity",
      time_step_limit: [0, "?"],
    };
    const { config } = await described({ "config.json": JSON.stringify(keys).replace('"?"', "Infinity") });
    expect(config).toMatchObject({ architecture: "mamba2", name: "Infinity" });
  });

  test("takes tekken.json over stale names, but lets a fine-tune name a spare token", async () => {
    const added_tokens = [
      { id: 3, content: "<SPECIAL_3>", special: true },
      { id: 20, content: "<|im_start|>", special: true },
    ];
    const { vocabulary } = await described({
      ...configured({ vocab_size: 1257 }),
      ...tekken(),
      ...tokenizing({ added_tokens }),
    });
    expect(vocabulary).toMatchObject({ splitter: "tekken", bos: 1, eos: 2, chatTemplate: "mistral-v7-tekken" });
    expect([3, 20, 1097, 1256].map((id) => vocabulary.pieces[id])).toEqual([
      "[INST]",
      "<|im_start|>",
      "a",
      "[PAD1256]",
    ]);
  });

  test("gives Tekken its own pattern when tokenizer.json has Llama 3's", async () => {
    const split = { type: "Split", pattern: { Regex: SPLITTERS.get("llama-bpe").patterns[0] }, behavior: "Isolated" };
    const { vocabulary } = await described({
      ...configured({ vocab_size: 1001 }),
      ...tokenizing({
        pre_tokenizer: { type: "Sequence", pretokenizers: [split, { ...BYTE_LEVEL, use_regex: false }] },
        model: { vocab: { "[INST]": 3, "\u0100": 1000 } },
      }),
    });
    expect(vocabulary).toMatchObject({ splitter: "tekken" });
  });

  test.each([
    { "chat_template.jinja": "wanted", "tokenizer_config.json": { chat_template: "older" } },
    { "tokenizer_config.json": { chat_template: "wanted" }, "chat_template.json": { chat_template: "older" } },
    {
      "tokenizer_config.json": {
        chat_template: [
          { name: "tool_use", template: "other" },
          { name: "default", template: "wanted" },
        ],
      },
    },
    { "chat_template.json": { chat_template: "wanted" } },
  ])("finds the chat template, case %#", async (files) =>
    expect((await described(files)).vocabulary.chatTemplate).toBe("wanted"),
  );

  test("types added tokens, pads the vocabulary and finds its ends", async () => {
    const { normal, control, userDefined, unused } = TokenType;
    const { vocabulary } = await described({
      ...configured({ bos_token_id: [5, 6], eos_token_id: 0 }),
      "tokenizer_config.json": { eos_token: { content: "<end>" } },
    });
    expect(vocabulary).toMatchObject({
      pieces: ["a", "b", "ab", "__proto__", "<end>", "<|fim_prefix|>", "<tool_call>", "[PAD7]"],
      types: [normal, normal, normal, normal, control, control, userDefined, unused],
      bos: 5,
      eos: 4,
      addBos: false,
    });
  });

  test("starts prompts with the token that the tokenizer's template does", async () => {
    const template = { type: "TemplateProcessing", single: [{ SpecialToken: { id: "<end>" } }, { Sequence: {} }] };
    const post_processor = { type: "Sequence", processors: [BYTE_LEVEL, template] };
    expect((await described(tokenizing({ post_processor }))).vocabulary).toMatchObject({ bos: 4, addBos: true });
  });

  test.each([...SPLITTERS])("recognises the splitter %s", async (splitter, { patterns, normalize, wholeWords }) => {
    const splits = patterns.map((Regex) => ({ type: "Split", pattern: { Regex }, behavior: "Isolated" }));
    const { vocabulary } = await described(
      tokenizing({
        normalizer: normalize && { type: normalize },
        pre_tokenizer: { type: "Sequence", pretokenizers: [...splits, { ...BYTE_LEVEL, use_regex: false }] },
        model: { ...TOKENIZER.model, ignore_merges: wholeWords },
      }),
    );
    expect(vocabulary).toMatchObject({ splitter });
  });

  test("takes SentencePiece's pieces, with the tokens that the other files add", async () => {
    const { normal, control, userDefined, unused } = TokenType;
    const { vocabulary } = await described({
      ...configured({ vocab_size: 6 }),
      "tokenizer.model": sentencePieceModel(),
      "added_tokens.json": { "\u2581x": 2 },
      "tokenizer_config.json": { added_tokens_decoder: { 3: { content: "[INST]", special: true } } },
      ...tokenizing({ pre_tokenizer: { type: "Metaspace" }, added_tokens: TOKENIZER.added_tokens.slice(0, 1) }),
    });
    expect(vocabulary).toMatchObject({
      kind: "sentencepiece",
      pieces: ["\ufeffa", "b", " x", "[INST]", "<end>", "[PAD5]"],
      types: [normal, normal, userDefined, control, control, unused],
      scores: [-1, -2, -1000, -1000, -1000, -10_000],
      addSpace: true,
    });
  });
});

/** A refusal is one line: its reason, and then a remedy. */
async function expectRefusal(attempt, reason) {
  await expect(attempt).rejects.toThrow(reason);
  await expect(attempt).rejects.toThrow(/^.+\. (Choose|Download|Add|Give|Keep) .+$/);
}

test.each([
  ['its architecture, "gpt2", is unknown', { "config.json": { model_type: "gpt2", n_layer: 12 } }],
  ['"LlamaForSequenceClassification"', configured({ architectures: ["LlamaForSequenceClassification"] })],
  ["RoPE scaling", configured({ rope_scaling: { type: "linear", factor: 4 } })],
  ["RoPE scaling", configured({ rope_scaling: { rope_type: "llama3", factor: 8 } })],
  ["YaRN without a factor", configured({ rope_parameters: { rope_type: "yarn", rope_theta: 1e6 } })],
  ["RoPE that differs between layers", configured({ rope_parameters: { full_attention: { rope_theta: 1e6 } } })],
  ["RoPE over part of a head", configured({ partial_rotary_factor: 0.5 })],
  ["quantized already", configured({ quantization_config: { quant_method: "awq" } })],
  ["quantized already", configured({ quantization_config: { quant_method: "fp8", weight_block_size: [128, 128] } })],
  ['"mistral4", is unknown', configured({ model_type: "mistral3", text_config: { model_type: "mistral4" } })],
  ["latent attention", native({ kv_lora_rank: 256 })],
  ["limits on the time step", configured({ model_type: "mamba2", time_step_limit: [0, 100] })],
  ["splits text by rules that are unknown", tekken({ pattern: ".+" })],
  ["tekken.json has tokens beyond the model's 8", tekken()],
  ["as many tokens as its config says", tekken({ default_vocab_size: 2000 })],
  ['the activation "gelu"', configured({ hidden_act: "gelu" })],
  ["a bias on the attention's output", configured({ attention_bias: true })],
  ["biases in its feed-forward layers", configured({ mlp_bias: true })],
  ["heads of size 24", configured({ head_dim: 24 })],
  ["config.json is not as expected at vocab_size", configured({ vocab_size: 1e9 })],
  ["config.json is not valid JSON", { "config.json": "<html>\n" }],
  ["tokenizer.json has tokens beyond the model's 3", configured({ vocab_size: 3 })],
  ["splits text by rules that are unknown", tokenizing({ normalizer: { type: "Lowercase" } })],
  ["splits text by rules that are unknown", tokenizing({ pre_tokenizer: { ...BYTE_LEVEL, add_prefix_space: true } })],
  ["splits text by rules that are unknown", tokenizing({ model: { ...TOKENIZER.model, ignore_merges: true } })],
  ["not byte-level BPE", tokenizing({ model: { type: "Unigram", vocab: [["a", 0]] } })],
  ["an algorithm other than BPE", sentencePiece(sentencePieceModel({ algorithm: 1 }))],
  ["no byte fallback", sentencePiece(sentencePieceModel({ byteFallback: false }))],
  ["rules that rewrite text", sentencePiece(sentencePieceModel({ trimSpaces: true }))],
  ["tokenizer.model has tokens beyond", sentencePiece(sentencePieceModel({ pieces: [..."abcdefghi"] }))],
  ["tokenizer.model is not a whole", sentencePiece(sentencePieceModel().subarray(0, 13))],
  ["tokenizer.model is not a whole", sentencePiece("IQ== 0\nIg== 1\n")],
])("refused without its weights, case %#: %s", (reason, changes) => expectRefusal(described(changes), reason));

test.each([
  ["model.safetensors is not a safetensors file", weights("")],
  ["model.safetensors is not a safetensors file", weights("version https://git-lfs.github.com/spec/v1\n")],
  ["model.safetensors is not a safetensors file", weights(Buffer.concat([u64(2 ** 60), Buffer.from("{}")]))],
  ["model.safetensors is not valid JSON", weights(Buffer.concat([u64(2), Buffer.from("{]")]))],
  ["model.safetensors is cut short", weights(safetensors().subarray(0, 100))],
  [`${SECOND} is cut short`, { ...SHARDED, [SECOND]: SHARDED[SECOND].subarray(0, -1) }],
  [`it lacks ${SECOND}`, { ...SHARDED, [SECOND]: undefined }],
  ["repeats the tensor", { ...SHARDED, ...STALE_SHARD, [INDEX]: undefined }],
  ["lacks the weights for token_embd.weight", weights(safetensors(TENSORS.slice(1)))],
  ["lacks the weights for output.weight", configured({ tie_word_embeddings: false })],
  ["does not know, score.weight", weights(safetensors([...TENSORS, ["score.weight", [2, 32]]]))],
  ["is 48x32, and config.json implies 64x32", configured({ intermediate_size: 64 })],
  ["in model.safetensors is I32", weights(safetensors(TENSORS, { dtype: "I32" }))],
  ["in model.safetensors is F8_E4M3, not", weights(safetensors(TENSORS, { claims: { dtype: "F8_E4M3" } }))],
  [
    "q_proj.weight in model.safetensors is quantized already",
    weights(safetensors([...TENSORS, [`${LAYER}self_attn.q_proj.weight_scale_inv`, [1]]])),
  ],
  ["which its shape rules out", weights(safetensors(TENSORS, { claims: { dtype: "F16" } }))],
])("refused before any output, case %#: %s", (reason, changes) =>
  expectRefusal(convertCheckpoint(checkpoint(changes)), reason),
);

test.each([
  ["model.embed_tokens.weight", 40, NaN],
  ["model.embed_tokens.weight", 40, 1e7],
  // Within Q8_0's range, but not F16's.
  [`${LAYER}mlp.down_proj.weight`, 40, 1e5],
])("%s is refused for a weight at %d of %d", (name, at, value) => {
  const damaged = safetensors(TENSORS, { valueAt: (i) => (i === at ? value : weight(i)) });
  return expectRefusal(converted(weights(damaged)), `${name} has weights that are NaN or too large`);
});

test("FP8 has the values of the OCP's e4m3, times its tensor's scale", async () => {
  const path = join(scratch, "fp8");
  writeFileSync(
    path,
    Buffer.concat([Buffer.of(0, 1, 7, 8, 0x38, 0x7e, 0xfe, 0x7f), Buffer.from(Float32Array.of(0.5).buffer)]),
  );
  const values = { name: "w", path, type: "F8_E4M3", shape: [2, 4], offset: 0, bytes: 8 };
  const scale = { name: "s", path, type: "F32", shape: [], offset: 8, bytes: 4 };
  const expected = [0, 2 ** -9, 0.875 * 2 ** -6, 2 ** -6, 1, 448, -448, NaN];
  const rows = storedRows(values, scale, { rows: 2, columns: 4 }, NATIVE);
  expect([...(await readFloats(rows))]).toEqual(expected.map((value) => value / 2));
});

describe("Q8_0", () => {
  test("rounds halves away from zero, as llama.cpp does", () => {
    const block = new Float32Array(32);
    block.set([127, 0.5, -0.5, 2.5, -2.5, 0.49999997, -0.49999997]);
    expect([...new Int8Array(toQ8_0(block).buffer, 2, 8)]).toEqual([127, 1, -1, 3, -3, 0, 0, 0]);
  });

  test("scales each block by its own largest weight, and keeps every weight within half a step", async () => {
    const block = fc
      .tuple(fc.array(fc.integer({ min: -1e6, max: 1e6 }), { minLength: 32, maxLength: 32 }), fc.nat(50), fc.nat(9))
      .map(([values, shift, zeroed]) => values.map((value) => (zeroed === 0 ? 0 : value * 2 ** -shift)));
    const property = fc.property(fc.array(block, { minLength: 1, maxLength: 4 }), (blocks) => {
      const { buffer } = toQ8_0(Float32Array.from(blocks.flat()));
      expect(buffer.byteLength).toBe(blocks.length * 34);
      blocks.forEach((values, index) => {
        const step = Math.fround(Math.max(...values.map(Math.abs)) / 127);
        expect(new Float16Array(buffer, index * 34, 1)[0]).toBe(Math.f16round(step));
        const quants = new Int8Array(buffer, index * 34 + 2, 32);
        const errors = values.map((value, i) => Math.abs(quants[i] * step - value));
        expect(Math.max(...errors)).toBeLessThanOrEqual(0.5001 * step);
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

import { expect, test } from "vitest";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import golden from "../golden/fim.json";
import { connect, hole, spellsNoControl } from "../servers/support/client.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { vllmApi } from "../servers/support/vllm-api.ts";
import { fixture } from "../support/fixtures.ts";

// With transformers' tokenizers vLLM reads a control token's spelling as that token, and with Mistral's it does not.
test.each([
  ["qwen", "qwen2-q8_0", "Qwen/Qwen2.5-Coder-7B", /(<\|\w+\|>)/],
  ["mistral-v3", "mistral-v3", "mistralai/Codestral-22B-v0.1", /(\[(?:PREFIX|SUFFIX|INST)\]|<\/s>)/],
  ["mistral-v3", "mistral-v3", "mistralai/Codestral-22B-v0.1", /(?!)/],
  ["tekken", "tekken", "/models/codestral", /(?!)/],
])("vLLM gets the reference's ids in %s (%s, %s, reading %s)", async (name, source, root, spelling) => {
  const tokenizer = new Tokenizer((await ModelFile.open(fixture(source))).vocabulary);
  const tokenize = (text, addStart) => [
    ...(addStart ? tokenizer.start : []),
    ...text.split(spelling).flatMap((part, index) => (index % 2 ? tokenizer.marker(part) : tokenizer.encode(part))),
  ];
  // The model ends at once, and so the last request has the prompt unhealed.
  const { settings, asked } = await standIn(vllmApi({ root, tokenize }), () => []);
  const { generate } = connect(settings);
  const controls = (ids) => ids.filter((id) => !tokenizer.isText(id));
  const bytes = (ids) => ids.map((id) => tokenizer.bytes(id)).join("");
  for (const gap of golden[name]) {
    await generate(hole(gap));
    const { prompt, stop_token_ids } = asked.at(-1).body;
    expect([controls(prompt), bytes(prompt)]).toEqual([controls(gap.ids), bytes(gap.ids)]);
    if (spellsNoControl(gap)) expect(prompt).toEqual(gap.ids);
    expect(stop_token_ids).toEqual(expect.arrayContaining(controls(gap.ids).slice(1)));
  }
});

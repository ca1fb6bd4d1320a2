import { describe } from "vitest";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Tokenizer } from "../../engine/text/tokenizer.ts";
import { fixture } from "../support/fixtures.ts";
import { testTyping } from "../support/typing-properties.ts";

describe.each([
  ["qwen2-q8_0", ["qwen"]],
  ["mistral-v3", ["mistral", "prefix-only"]],
  ["tekken", ["mistral", "prefix-only"]],
])("%s", async (name, formats) => {
  testTyping(new Tokenizer((await ModelFile.open(fixture(name))).vocabulary), formats);
});

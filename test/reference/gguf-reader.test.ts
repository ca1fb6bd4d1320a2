import { test } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { expectSameAsLibrary } from "../support/gguf-library.ts";

test.each(["qwen2-q4_k_m", "mistral-v3", "tekken"])("%s reads as it does with @huggingface/gguf", (name) =>
  expectSameAsLibrary(fixture(name)),
);

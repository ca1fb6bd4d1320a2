import { describe } from "vitest";
import mistral from "../golden/mistral-v3.json";
import qwenQ4 from "../golden/qwen2-q4_k_m.json";
import qwenQ8 from "../golden/qwen2-q8_0.json";
import { fixture } from "../support/fixtures.ts";
import { testAgainstGolden } from "../support/golden-model.ts";

describe("mistral-v3", () => testAgainstGolden(fixture("mistral-v3"), mistral, ["subgroups", "portable"]));
describe("qwen2-q8_0", () => testAgainstGolden(fixture("qwen2-q8_0"), qwenQ8));
describe("qwen2-q4_k_m", () => testAgainstGolden(fixture("qwen2-q4_k_m"), qwenQ4));

import { mkdtempSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { seededContents } from "../../bench/seeded/model.ts";
import { ggufHeader, tensorBytes } from "../../engine/store/gguf-writer.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import corpus from "../golden/corpus.json";
import golden from "../golden/smollm2.json";
import tokenizers from "../golden/tokenizers.json";
import { mockHub } from "../support/mock-hub.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { folderWith, galerne } from "../support/sandbox.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const home = mkdtempSync(join(tmpdir(), "galerne-"));
afterAll(() => rmSync(home, { recursive: true }));
const run = (args, options = {}) => galerne(args, { ...options, env: { GALERNE_HOME: home, ...options.env } });
const withStarter = (args, options) => run(["--model", STARTER_GGUF, "--json", ...args], options);

const FIBONACCI = "def fibonacci(n):\n    if n < 2:\n        return n\n    return fibon\n";

describe("doctor", () => {
  test("prefers the CPU to a software adapter, and says why", async () => {
    const report = (await run(["doctor", "--json"])).json();
    expect(report).toMatchObject({
      device: "cpu",
      adapter: expect.stringMatching(/llvmpipe/),
      reason: expect.stringMatching(/software/),
      models: [],
    });
    expect((await run(["doctor", "--device", "gpu"])).stdout).toMatch(/^Device +gpu, because/);
  });

  test("falls back to the CPU with no Vulkan driver", async () => {
    const env = { GALERNE_HOME: folderWith(), VK_DRIVER_FILES: "/no/such/driver.json" };
    expect((await run(["doctor", "--json"], { env })).json()).toMatchObject({ device: "cpu", adapter: null });
    expect((await run(["doctor", "--device", "gpu"], { env })).stderr).toMatch(/^Cannot use the GPU: no Vulkan/);
  });
});

test("pull obeys this terminal's variables, and makes the model the default", async () => {
  const env = { GALERNE_HOME: folderWith() };
  expect((await run(["generate"], { env })).stderr).toBe(
    "No model is installed. Run: galerne pull qwen2.5-coder-0.5b\n",
  );

  const hub = await mockHub({ "acme/tiny": { "tiny.gguf": readFileSync(await writeTinyModel()) } });
  expect((await run(["pull", "acme/tiny"], { env: { ...env, HF_ENDPOINT: hub.endpoint } })).stdout).toMatch(
    /model.gguf\n$/,
  );
  expect((await run(["models"], { env })).stdout).toMatch(
    /^acme\/tiny .* installed, default for completion, chat and agent$/m,
  );
  expect((await run(["tokenize"], { env, input: "A" })).stdout).toBe("68\n");
});

test("tokenize gives the reference's ids", async () => {
  const longest = corpus.indexOf(corpus.reduce((a, b) => (b.length > a.length ? b : a)));
  expect((await withStarter(["tokenize"], { input: corpus[longest] })).json().ids).toEqual(
    tokenizers.ids.smollm2[longest],
  );
});

test.each(["cpu", "gpu"])("generate gives llama.cpp's tokens on the %s", async (device) => {
  const [{ text: input, greedy }] = golden.cases;
  const result = (await withStarter(["generate", "--max-tokens", "6", "--device", device], { input })).json();
  expect(result).toMatchObject({ ids: greedy.ids.slice(0, 6), device, finish: "limit" });
});

describe("complete", () => {
  test("gives the same for a file however it was saved, and computes only what was typed since", async () => {
    const complete = async (text, place) =>
      (await withStarter(["complete", `a.py:${place}`], { cwd: folderWith({ "a.py": text }) })).json();
    const plain = await complete(FIBONACCI, "4:17");
    expect(plain.line).toMatch(/^ {4}return fibonacci\(n ?- ?1\) \+ fibonacci\(n ?- ?2\)$/);
    const { text, line, promptTokens } = plain;
    const windows = `\uFEFF${FIBONACCI.replaceAll("\n", "\r\n").replaceAll("    ", "\t")}`;
    expect(await complete(windows, "4:14")).toMatchObject({ text, promptTokens, computedTokens: 1 });
    expect(await complete(FIBONACCI.replace("fibon\n", "fibonacci()\n"), "4:22")).toMatchObject({
      line,
      computedTokens: 1,
    });
  });

  test("says why it is silent, and sends nothing of a secret or an ignored file", async () => {
    const cwd = folderWith({ ".env": "KEY=canary", ".gitignore": "*.log", "a.log": "canary", "empty.py": "" });
    symlinkSync(".env", join(cwd, "link.txt"));
    const reasons = { ".env": /secrets/, "link.txt": /secrets/, "a.log": /gitignore/, "empty.py": /nothing to add/ };
    for (const [file, reason] of Object.entries(reasons)) {
      const result = (await withStarter(["complete", `${file}:1:1`], { cwd })).json();
      expect(result).toMatchObject({ text: "", reason: expect.stringMatching(reason), promptTokens: 0 });
    }
  });

  test("fits its prompt to a small context", async () => {
    const cwd = folderWith({ "long.py": "x = 1\n".repeat(5000) + FIBONACCI });
    const result = (await withStarter(["complete", "long.py:5004:17", "--context", "256"], { cwd })).json();
    expect(result.promptTokens).toBeLessThanOrEqual(256 - 64);
    expect(result.line).toMatch(/return fibonacci\(/);
  });
});

describe("one line that names the cause, and a non-zero exit, for", () => {
  async function expectRefusal(args, options, message) {
    const { code, stdout, stderr } = await run(args, options);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr.split("\n")).toEqual([expect.stringMatching(message), ""]);
  }

  const files = {
    "a.py": "😀 = 1\n",
    "latin.py": Buffer.from("# \xa9", "latin1"),
    "notes.gguf": "not a model",
    "cut.gguf": readFileSync(STARTER_GGUF).subarray(0, 3e6),
    "folder/a.txt": "",
  };
  test.each([
    ["complete a.py", /not a place. Give FILE:LINE:COLUMN/],
    ["complete a.py:9:1", /has no line 9/],
    ["complete a.py:1:99", /Its end is column 7/],
    ["complete a.py:1:2", /middle of a character/],
    ["complete b.py:1:1", /Cannot read .*b.py: there is no such file/],
    ["complete folder:1:1", /it is a folder/],
    ["complete latin.py:1:1", /latin.py: it is not UTF-8 text/],
    ["complete a.py:1:1 --workspace nowhere", /Cannot open the workspace .*nowhere/],
    ["generate --max-tokens many", /Give a whole number/],
    ["generate --model missing.gguf", /missing.gguf: there is no such file/],
    ["generate --model notes.gguf", /notes.gguf: it is not a GGUF file/],
    ["pull notes.gguf", /notes.gguf: it is not a GGUF file/],
    ["generate --model cut.gguf", /cut.gguf: it is cut short/],
    ["generate --model folder", /folder: .*config.json/],
    ["generate --model STARTER --context 9000", /trained on 8192 tokens/],
    ["generate --model STARTER", /The prompt is empty/],
  ])("%s", (line, message) => {
    const args = line.split(" ").map((word) => (word === "STARTER" ? STARTER_GGUF : word));
    return expectRefusal(args, { cwd: folderWith(files) }, message);
  });

  test.each(["cpu", "gpu"])("a model too large for memory on the %s", async (device) => {
    const { config } = await ModelFile.open(await writeTinyModel());
    const huge = { ...config, layers: 200, width: 256, feedForward: 2 ** 21 };
    const [metadata, tensors] = seededContents({ config: huge, tied: true, formatOf: () => "F32", distinctRows: 0 });
    const header = ggufHeader(metadata, tensors);
    const cwd = folderWith({ "huge.gguf": header });
    // Sparse, so that it takes no room on the disk.
    truncateSync(
      join(cwd, "huge.gguf"),
      tensors.values().reduce((sum, it) => sum + tensorBytes(it), header.length),
    );
    const args = ["generate", "--model", "huge.gguf", "--device", device];
    await expectRefusal(
      args,
      { cwd, input: "a" },
      /needs 1.29 TB of memory, and the .PU has .* Choose a smaller model/,
    );
  });
});

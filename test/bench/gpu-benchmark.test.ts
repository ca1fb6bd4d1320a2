import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sequenceBytes, streamedBytes, weightBytes } from "../../bench/gpu/model-bytes.ts";
import { hasFailed } from "../../bench/gpu/report.ts";
import { DISTINCT_ROWS, SHAPES } from "../../bench/gpu/shapes.ts";
import { bundle } from "../../scripts/esbuild.ts";

// Inside the checkout, so that the bundles find Dawn and llama.cpp in its node_modules.
mkdirSync(".cache", { recursive: true });
const folder = mkdtempSync(resolve(".cache", "gpu-benchmark-test-"));
const scratch = join(folder, "scratch");

beforeAll(async () => {
  mkdirSync(scratch);
  for (const entry of ["main", "worker"]) await bundle(`bench/gpu/${entry}.ts`, join(folder, `${entry}.js`));
});
afterAll(() => rmSync(folder, { recursive: true }));

function bench(options, environment = {}) {
  const json = join(folder, "report.json");
  const words = [join(folder, "main.js"), "--json", json, "--scratch", scratch, ...options.split(" ")];
  const env = { ...process.env, ...environment };
  const { status, stdout } = spawnSync(process.execPath, words, { encoding: "utf8", env });
  expect(readdirSync(scratch)).toEqual([]);
  return { status, stdout, report: JSON.parse(readFileSync(json, "utf8")) };
}

// A one-token prompt keeps the number of shaders that a software adapter must compile low.
const TINY = "--no-checks --shapes tiny --prompt 1 --workloads decode";

test("both engines run the same steps, and each of Galerne's dispatches is timed", () => {
  const { status, stdout, report } = bench(`${TINY} prefill`);
  expect({ status, leftOut: report.leftOut }).toEqual({ status: 0, leftOut: [] });
  expect(report.bandwidth.source).toBe("measured");
  expect(stdout.includes("SOFTWARE")).toBe(/llvmpipe|swiftshader|basic.render/i.test(report.adapter.name));

  const { galerne, "llama.cpp": llamaCpp } = report.shapes[0].sides;
  for (const { workloads } of [galerne, llamaCpp]) {
    const counts = Object.values(workloads).map(({ name, samplesMs }) => [name, samplesMs.length]);
    expect(counts).toEqual([
      ["prefill 1 at 0", 5],
      ["decode at 1", 80],
    ]);
  }

  const [ours, theirs] = [galerne, llamaCpp].map(({ workloads }) => workloads["decode at 1"]);
  expect(new Set(ours.predicted).size).toBeGreaterThan(4);
  // The head's rows repeat, so tokens that share one are tied.
  const agreed = ours.predicted.filter((token, step) => (token - theirs.predicted[step]) % DISTINCT_ROWS === 0);
  expect(agreed.length).toBeGreaterThan(12);

  const linear = ours.profile.kernels.filter(({ name }) => name.includes("matvec"));
  const [layers, width, feedForward, keys, vocabulary] = [2, 256, 512, 128, 1024];
  expect(linear.reduce((sum, { multiplyAdds }) => sum + multiplyAdds, 0)).toBe(
    width * (layers * (2 * width + 2 * keys + 3 * feedForward) + vocabulary),
  );
  expect(ours.profile.kernels).toContainEqual(expect.objectContaining({ name: "sample", dispatches: 1 }));
});

test("Mamba decodes at 32K and 256K, round after round from the same state", () => {
  const { status, report } = bench("--no-checks --shapes tiny-mamba --workloads long --sides galerne --bandwidth 100");
  expect({ status, leftOut: report.leftOut }).toEqual({ status: 0, leftOut: [] });
  const { workloads } = report.shapes[0].sides.galerne;
  expect(Object.keys(workloads)).toEqual(["decode at 32752", "decode at 262128"]);
  expect(workloads["decode at 262128"].samplesMs).toHaveLength(80);
});

test("a step must read two of Mixtral's eight experts, and no more cache than a window", () => {
  const [all, experts] = [weightBytes(SHAPES.mixtral), weightBytes(SHAPES.mixtral, /_exps/)];
  const embedding = (32_000 * 4096 * 144) / 256;
  expect(streamedBytes(SHAPES.mixtral, 1)).toBe(all - embedding - 0.75 * experts);
  expect(sequenceBytes(SHAPES.mistral.config, 32_768)).toBe(4096 * 128 * 1024);
});

test("llama.cpp without a Vulkan device fails the run, and Galerne's figures are kept", () => {
  const { status, report } = bench(`${TINY} --bandwidth 100`, { GGML_VK_VISIBLE_DEVICES: "" });
  expect(status).toBe(1);
  expect(report.leftOut).toMatchObject([{ what: "tiny on llama.cpp (decode at 1)", cause: "failure" }]);
  expect(report.bandwidth).toEqual({ bytesPerSecond: 100e9, source: "given" });
  expect(Object.keys(report.shapes[0].sides)).toEqual(["galerne"]);
});

test("a run that is out of time says so, and unchecked kernels fail it", () => {
  const { status, stdout, report } = bench("--seconds 0.001");
  expect(status).toBe(1);
  expect(report).toMatchObject({ checks: { state: "unfinished" }, leftOut: [{ what: "everything", cause: "time" }] });
  expect(stdout).toContain("Left out (time)");
});

test("a wrong kernel fails the run, and a limit of the machine does not", () => {
  const finished = (result) => ({ checks: { state: "finished", results: [result] }, leftOut: [{ cause: "disk" }] });
  expect(hasFailed(finished({ name: "matvec" }))).toBe(false);
  expect(hasFailed(finished({ name: "matvec", error: "value 0 is 1, not 2" }))).toBe(true);
});

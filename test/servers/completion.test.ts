import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { heal } from "../../extension/providers/servers/completion/healing.ts";
import { connect, hole, KEY } from "./support/client.ts";
import { mistralApi } from "./support/mistral-api.ts";
import { asRemote, recorder, sendJson } from "./support/recorder.ts";
import { standIn } from "./support/stand-in.ts";
import { vllmApi } from "./support/vllm-api.ts";

async function serve(api, script, overrides = () => ({})) {
  const server = await standIn(api, script);
  return { ...server, ...connect({ ...server.settings, ...overrides(server) }) };
}

const promptOf = ({ body }) => Buffer.from(body.prompt).toString();

test("Mistral gets a hole's raw texts, once", async () => {
  const { server, generate, asked } = await serve(mistralApi, () => ["urn", " a"]);
  expect(await server.listModels()).toEqual(["codestral-2508", "mistral-medium-latest"]);
  expect(await server.describe()).toMatchObject({ format: "native", isMetered: true, context: 131_072 });
  const gap = hole({ files: [{ path: "b.py", text: "b = 1" }], prefix: "# [INST]\n", typed: "ret", suffix: "\nend" });
  expect(await generate(gap)).toMatchObject({ text: "urn a", finish: "end", device: "server", promptTokens: 7 });
  expect(asked).toMatchObject([{ body: { model: "codestral-latest", suffix: "\nend", temperature: 0 } }]);
  expect(asked[0].body.prompt).toMatch(/b\.py\nb = 1\n[^]*# \[INST\]\nret$/);
  await expect(generate("")).rejects.toThrow("The prompt is empty");
  await generate("Once", { sampling: { temperature: 0.5, seed: 3 } });
  expect(asked[1].body).toMatchObject({ prompt: "Once", suffix: "", random_seed: 3 });
});

test("a Mistral model without FIM is refused before any code is sent", async () => {
  const { generate, asked } = await serve(
    mistralApi,
    () => [],
    () => ({ model: "mistral-medium-latest" }),
  );
  await expect(generate(hole({ prefix: "a" }))).rejects.toThrow(
    "does not complete code there. Choose a Codestral model.",
  );
  expect(asked).toEqual([]);
});

test.each([
  ["Mistral", mistralApi, () => ({})],
  ["an unknown server elsewhere", vllmApi({ owned_by: "someone" }), ({ url }) => ({ url: asRemote(url) })],
])("%s is sent no work ahead, and only the last of quick keystrokes", async (_, api, overrides) => {
  const { server, generate, asked } = await serve(api, () => ["x"], overrides);
  expect((await generate(hole({ prefix: "a" }), { ahead: true, maxTokens: 0 })).finish).toBe("limit");
  await expect(generate(hole({ prefix: "a" }), { ahead: true })).rejects.toThrow("ahead of need");
  for (const typed of ["r", "re"]) {
    const next = new AbortController();
    setTimeout(() => next.abort(), 50);
    await expect(server.generate({ prompt: hole({ typed }), maxTokens: 9 }, () => {}, next.signal)).rejects.toThrow(
      /abort/,
    );
  }
  await generate(hole({ typed: "x = ret" }));
  expect(asked.map(({ body }) => body.prompt)).toEqual(["x = ret"]);
});

test("vLLM's model writes the end of the prompt again, and later tokens have their odds", async () => {
  const { generate, asked } = await serve(vllmApi(), () => [" r", "eturn", " a"]);
  const { outputs } = await generate(hole({ typed: "x = ret" }));
  expect(asked.map(promptOf)).toEqual(["x ="]);
  expect(outputs).toEqual([
    { text: "urn", usage: expect.objectContaining({ promptTokens: 3, steps: 2 }) },
    expect.objectContaining({ text: " a", probability: 0.5, runnerUp: { text: "other", probability: 0.25 } }),
  ]);
});

test.each([[[" r", "ange"]], [[" re"]]])("if it writes %j instead, the prompt is sent as typed", async (written) => {
  const { generate, asked } = await serve(vllmApi(), (_, { count }) => (count === 1 ? written : ["ry"]));
  expect((await generate(hole({ typed: "x = ret" }))).text).toBe("ry");
  expect(asked.map(promptOf)).toEqual(["x =", "x = ret"]);
});

test("work ahead fills vLLM's cache, and shows nothing", async () => {
  const { generate, asked } = await serve(vllmApi(), () => ["x"]);
  expect(await generate(hole({ prefix: "a b\n" }), { ahead: true, maxTokens: 0 })).toMatchObject({ outputs: [] });
  expect(asked).toMatchObject([{ body: { max_tokens: 1 } }]);
});

test("prompts and limits stay within vLLM's context", async () => {
  const { generate, asked } = await serve(vllmApi({ max_model_len: 1024 }), () => ({ written: [], finish: "length" }));
  await generate(hole({ prefix: "a = 1\n".repeat(2000), typed: "last line" }));
  expect(promptOf(asked[0])).toMatch(/^(a = 1\n){50,170}last$/);
  await generate("a".repeat(1000), { maxTokens: 500 });
  expect(asked[1].body.max_tokens).toBe(24);
  await expect(generate("a".repeat(1024))).rejects.toThrow(
    "the prompt has 1024 tokens, and its context 1024. Send less",
  );
});

test("a vLLM whose gateway hides /tokenize can chat, and says what completion needs", async () => {
  const api = vllmApi();
  delete api.routes["/tokenize"];
  const { generate, chat } = await serve(api, () => ["Hi"]);
  await expect(generate(hole({ prefix: "a" }))).rejects.toThrow("completion needs vLLM's /tokenize");
  expect((await chat("Hello")).text).toBe("Hi");
});

test.each([
  ["Qwen2.5-Coder-7B", "<|repo_name|>myproject\n<|file_sep|>filename\n<|fim_prefix|>$1<|fim_suffix|>$2<|fim_middle|>"],
  ["codestral-22b", "[SUFFIX]$2[PREFIX]$1"],
  ["other", "$1"],
])("an unknown server with no list gets %s's layout as text", async (model, layout) => {
  const api = vllmApi();
  delete api.routes["/v1/models"];
  const { generate, asked } = await serve(
    api,
    () => [],
    () => ({ model }),
  );
  await generate(hole({ prefix: "<|fim_pad|>", suffix: "[PREFIX]" }));
  const { prompt, stop = [] } = asked.at(-1).body;
  expect(prompt).toBe(layout.replace("$1", "<\u2060|fim_pad|>").replace("$2", "[\u2060PREFIX]"));
  expect(stop.length).toBeLessThanOrEqual(4);
});

test("a local Ollama's cloud model counts as leaving the machine", async () => {
  const models = [{ name: "large:cloud", remote_host: "https://cloud.example:443" }];
  const { url } = await recorder(({ path }, response) =>
    sendJson(response, 200, path === "/api/tags" ? { models } : {}),
  );
  const { server } = connect({ url, protocol: "ollama", key: KEY });
  expect(await server.describe()).toMatchObject({ leavesTo: "cloud.example", isMetered: true });
});

test("healing loses no text, splits no character, and takes little", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab1 \n(._é😀𝒳"), maxLength: 50, size: "max" });
  const property = fc.property(text, text, fc.boolean(), (prefix, typed, isJoined) => {
    const { hole: healed, owed } = heal(hole({ prefix, typed }), isJoined);
    expect(healed.prefix + healed.typed + owed).toBe(prefix + typed);
    expect(owed.isWellFormed() && owed.length <= 32).toBe(true);
    if (!isJoined) expect(healed.prefix).toBe(prefix);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a vLLM that comes back with another model under the same name is learned anew", async () => {
  const api = vllmApi();
  const { server } = await serve(api, () => []);
  await server.describe();
  api.routes = vllmApi({ root: "another", max_model_len: 512 }).routes;
  vi.setSystemTime(Date.now() + 5000);
  expect(await server.describe().finally(vi.useRealTimers)).toMatchObject({ context: 512 });
});

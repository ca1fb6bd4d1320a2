import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CATALOGUE } from "../../engine/store/catalogue.ts";
import { KEY } from "../servers/support/client.ts";
import { mistralApi } from "../servers/support/mistral-api.ts";
import { standIn } from "../servers/support/stand-in.ts";
import { mockHub } from "../support/mock-hub.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { putInOllama } from "../support/other-tools.ts";
import { folderWith, galerne } from "../support/sandbox.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const TINY = readFileSync(await writeTinyModel());

function terminal(env = {}) {
  const home = folderWith();
  const run = (line, options = {}) =>
    galerne([...line.split(" "), "--device", "cpu"], {
      ...options,
      env: { GALERNE_HOME: home, ...env, ...options.env },
    });
  return { home, run, loads: () => readFileSync(join(home, "engine.log"), "utf8").match(/^(Loaded|Freed) \S+/gm) };
}

test("one command sets up every role, whose models stay loaded together until one is removed", async () => {
  const starter = readFileSync(STARTER_GGUF);
  const repositories = CATALOGUE.map(({ repository, file, roles }) => [
    repository,
    { [file]: roles.includes("chat") ? starter : TINY },
  ]);
  const hub = await mockHub(Object.fromEntries(repositories));
  const { home, run, loads } = terminal({ HF_ENDPOINT: hub.endpoint });
  const { completion, chat, agent } = (await run("setup --json")).json().roles;
  expect((await run("doctor --json")).json().roles).toMatchObject({
    completion: { model: completion, plan: { context: 4096 } },
    chat: { model: chat, plan: { context: 8192 } },
    agent: { model: agent },
  });
  expect(loads()).toBeNull();

  const cwd = folderWith({ "a.py": "x = " });
  for (const line of [
    "chat Hello --max-tokens 2",
    "complete a.py:1:5",
    "chat Bye --max-tokens 2",
    "complete a.py:1:4",
  ]) {
    expect((await run(line, { cwd })).code).toBe(0);
  }
  expect((await run(`remove ${chat}`)).stdout).toBe(`Removed ${chat}.\n`);
  expect(loads()).toEqual([`Loaded ${chat}`, `Loaded ${completion}`, `Freed ${chat}`]);
  expect(readdirSync(join(home, "models"))).toHaveLength(1);
  expect((await run("chat Hello")).stderr).toBe(`No model for chat is installed. Run: galerne pull ${chat}\n`);
});

test("a restrictive licence is shown before the download, and its model runs only by name", async () => {
  const { repository, file } = CATALOGUE.find(({ name }) => name === "codestral-22b");
  const hub = await mockHub({ [repository]: { [file]: TINY } });
  const { run } = terminal({ HF_ENDPOINT: hub.endpoint });
  expect((await run(`pull ${repository}`)).stderr).toMatch(/Non-Production licence: no commercial/);
  expect((await run("tokenize")).stderr).toMatch(/^No model is installed/);
  expect(await run("tokenize --model codestral-22b", { input: "A" })).toMatchObject({ stdout: "68\n", stderr: "" });
});

test("each terminal sees the other tools' models that its own variables lead to", async () => {
  const [{ run }, env] = [terminal(), { OLLAMA_MODELS: folderWith() }];
  putInOllama(env.OLLAMA_MODELS, "registry.ollama.ai/library/tiny/latest", { model: TINY });
  expect((await run("models")).stdout).not.toMatch(/ollama:/);
  expect((await run("models", { env })).stdout).toMatch(/^ollama:tiny:latest /m);
  const { ids } = (await run("generate --model ollama:tiny:latest --max-tokens 2 --json", { env, input: "A" })).json();
  expect(ids).toHaveLength(2);
});

describe("with a server", () => {
  test("it lists, completes and chats, and no engine starts", async () => {
    const { url, asked } = await standIn(mistralApi, ({ messages }) => (messages ? ["Hi", " there"] : ["42", "\n"]));
    const { home, run } = terminal({ GALERNE_API_KEY: KEY });
    const server = `--server ${url} --protocol mistral`;
    expect((await run(`models ${server}`)).stdout).toBe("codestral-2508\nmistral-medium-latest\n");
    const cwd = folderWith({ "a.py": "answer = \n" });
    const completion = await run(`complete a.py:1:10 ${server} --model codestral-latest --json`, { cwd });
    expect(completion.json()).toMatchObject({ line: "answer = 42", device: "server" });
    expect((await run(`chat Hello --model mistral+${url}#mistral-medium-latest`)).stdout).toBe("Hi there\n");
    expect(asked.map(({ body }) => body.model)).toEqual(["codestral-latest", "mistral-medium-latest"]);
    expect(readdirSync(home)).toEqual(["history"]);
  });

  test.each([
    ["chat Hello --server URL", /--server needs --protocol/],
    ["chat Hello --server URL --protocol mistral", /key is missing or refused.*GALERNE_API_KEY/],
    ["pull acme/tiny --server URL --protocol mistral", /only for models on this machine/],
  ])("%s is refused in one line", async (line, message) => {
    const { url } = await standIn(mistralApi, () => []);
    const { code, stderr } = await terminal({ MISTRAL_API_KEY: KEY, GALERNE_API_KEY: "" }).run(
      line.replace("URL", url),
    );
    expect([code, stderr.split("\n")]).toEqual([1, [expect.stringMatching(message), ""]]);
  });
});

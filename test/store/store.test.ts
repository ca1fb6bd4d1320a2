import { createServer, get } from "node:http";
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { typed } from "../../engine/store/gguf-writer.ts";
import { ModelFile } from "../../engine/store/model-file.ts";
import { Store } from "../../engine/store/store.ts";
import { listening, mockHub } from "../support/mock-hub.ts";
import { folderWith, writeFiles } from "../support/sandbox.ts";
import { splitTinyModel } from "../support/split-model.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const GGUF = readFileSync(await writeTinyModel());
const NAME = "acme/tiny";
const FILE = "tiny-Q8_0.gguf";

async function setUp({ files = { [FILE]: GGUF }, intercept, environment } = {}) {
  const home = folderWith();
  const hub = await mockHub({ [NAME]: files }, intercept);
  const store = new Store(home);
  const progress = [];
  const install = (model = NAME, signal = new AbortController().signal) =>
    store.install(model, {
      environment: { HF_ENDPOINT: hub.endpoint, HF_HOME: home, ...environment },
      signal,
      onProgress: (_, fraction) => progress.push(fraction),
    });
  const filesIn = (folder) =>
    readdirSync(join(home, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map(({ name }) => name);
  return { home, hub, store, install, progress, filesIn };
}

/** Sends `count` bytes of what was asked for, and then drops the connection. */
function cutAfter(count, { bytes, headers }, response) {
  const from = Number(/\d+/.exec(headers.range ?? "") ?? 0);
  if (from + count >= bytes.length) return false;
  response.writeHead(from ? 206 : 200, { "content-length": bytes.length - from });
  response.write(bytes.subarray(from, from + count), () => setTimeout(() => response.destroy(), 50));
  return true;
}

describe("a download", () => {
  test("is stored whole, with progress, and needs no network afterwards", async () => {
    const { hub, store, install, progress, filesIn } = await setUp();
    const path = await install();
    expect(readFileSync(path).equals(GGUF)).toBe(true);
    expect(progress.at(-1)).toBe(1);
    expect(await store.list()).toEqual([{ name: NAME, path, bytes: GGUF.length }]);
    expect(JSON.parse(readFileSync(join(path, "../manifest.json")))).toEqual({ version: 1, name: NAME });
    expect(filesIn("incoming")).toEqual([]);

    hub.requests.length = 0;
    expect([await install("ACME/Tiny"), await store.locate(NAME)]).toEqual([path, path]);
    expect(hub.requests).toEqual([]);
  });

  test("happens once if two clients ask at the same time", async () => {
    const { hub, install } = await setUp();
    const [first, second] = await Promise.all([install(), install()]);
    expect(first).toBe(second);
    expect(hub.downloads()).toHaveLength(1);
  });

  test("resumes where the connection broke, as often as it gets further", async () => {
    const step = Math.ceil(GGUF.length / 6);
    const { hub, install } = await setUp({
      intercept: (it, response) => it.origin === "cdn" && cutAfter(step, it, response),
    });
    expect(readFileSync(await install()).equals(GGUF)).toBe(true);
    const ranges = [1, 2, 3, 4, 5].map((part) => `bytes=${part * step}-`);
    expect(hub.downloads().map(({ headers }) => headers.range)).toEqual([undefined, ...ranges]);
  });

  test("that keeps failing names the cause, and the next try resumes it", async () => {
    let failing = true;
    const { hub, store, install, filesIn } = await setUp({
      intercept: (it, response) =>
        failing &&
        it.origin === "cdn" &&
        (it.headers.range ? response.writeHead(503, { "retry-after": 3600 }).end() : cutAfter(1000, it, response)),
    });
    await expect(install()).rejects.toThrow(
      /^Cannot get acme\/tiny: .* answered 503 for acme\/tiny. Try again later.$/,
    );
    expect([await store.list(), filesIn(".")]).toEqual([[], [FILE]]);

    failing = false;
    expect(readFileSync(await install()).equals(GGUF)).toBe(true);
    expect(hub.downloads().at(-1).headers.range).toBe("bytes=1000-");
  });

  test.each([
    [
      "a server that ignores ranges",
      GGUF.subarray(0, 1000),
      (it, response) => it.origin === "cdn" && response.end(it.bytes),
    ],
    ["a part of an older revision", Buffer.alloc(1000), undefined],
    ["a leftover that is too long", Buffer.alloc(GGUF.length + 1), undefined],
  ])("is right despite %s", async (_, leftover, intercept) => {
    const { home, install } = await setUp({ intercept });
    writeFiles(home, { [`incoming/acme--tiny/${FILE}`]: leftover });
    expect(readFileSync(await install()).equals(GGUF)).toBe(true);
  });

  test("is kept if the last step fails", async () => {
    const { home, hub, install } = await setUp();
    writeFileSync(join(home, "models"), "a file in the way");
    await expect(install()).rejects.toThrow(/ENOTDIR/);
    rmSync(join(home, "models"));
    expect(readFileSync(await install()).equals(GGUF)).toBe(true);
    expect(hub.downloads()).toHaveLength(1);
  });

  test("of a public model works with an expired token", async () => {
    const intercept = ({ headers }, response) => headers.authorization && response.writeHead(401).end();
    const { install } = await setUp({ intercept, environment: { HF_TOKEN: "hf_expired" } });
    expect(readFileSync(await install()).equals(GGUF)).toBe(true);
    await expect(install("acme/private")).rejects.toThrow(/401.*to a valid token/);
  });

  test("can be cancelled", async () => {
    const cancel = new AbortController();
    const { store, install } = await setUp({ intercept: (it) => it.origin === "cdn" && !cancel.abort() });
    await expect(install(NAME, cancel.signal)).rejects.toThrow(/aborted/);
    expect(await store.list()).toEqual([]);
  });

  test("gives up on a hub that says nothing", async () => {
    const { install } = await setUp({ intercept: () => true, environment: { HF_HUB_DOWNLOAD_TIMEOUT: "0.1" } });
    await expect(install()).rejects.toThrow(/connection to .* failed \(Headers Timeout Error\)/);
  });
});

describe("nothing is left in the store by", async () => {
  const edit = (metadata) => (metadata["general.architecture"] = typed("STRING", "gemma3"));
  const listing = (entry) => (it, response) => !it.file && response.end(JSON.stringify([{ type: "file", ...entry }]));
  test.each([
    [
      "a wrong checksum",
      { intercept: (it, r) => it.origin === "cdn" && r.end(Buffer.alloc(GGUF.length)) },
      /checksum is wrong/,
    ],
    ["a truncated file", { files: { [FILE]: GGUF.subarray(0, -100) } }, /it is cut short/],
    ["a foreign file", { files: { [FILE]: Buffer.from("<html></html>") } }, /it is not a GGUF file/],
    [
      "an unknown architecture",
      { files: { [FILE]: readFileSync(await writeTinyModel({ edit })) } },
      /"gemma3", is unknown/,
    ],
    [
      "a gated repository",
      { intercept: (it, response) => it.file && response.writeHead(403).end() },
      /403.*set HF_TOKEN/,
    ],
    [
      "a login page in place of the hub",
      { intercept: (_, response) => response.end("<html>") },
      /not answer with a file list/,
    ],
    [
      "a file larger than the disk",
      { intercept: listing({ path: FILE, size: 1e15 }) },
      /disk is too full: it needs 1 PB/,
    ],
    ["a file name that climbs out", { intercept: listing({ path: "../../x-Q8_0.gguf", size: 1 }) }, /config\.json/],
    ["offline mode", { environment: { HF_HUB_OFFLINE: "1" } }, /HF_HUB_OFFLINE is set/],
  ])("%s", async (_, options, message) => {
    const { install, filesIn } = await setUp(options);
    await expect(install()).rejects.toThrow(message);
    expect(filesIn(".")).toEqual([]);
  });

  test("a large unsupported GGUF, which is refused by its header", async () => {
    const files = { [FILE]: Buffer.concat([readFileSync(await writeTinyModel({ edit }))], 2 ** 27) };
    const { install, progress, filesIn } = await setUp({ files });
    await expect(install()).rejects.toThrow(/"gemma3", is unknown/);
    expect(progress.at(-1)).toBeLessThan(0.6);
    expect(filesIn(".")).toEqual([]);
  });

  test("an unsupported checkpoint, whose weights are never fetched", async () => {
    const config = Buffer.from(JSON.stringify({ model_type: "gpt2" }));
    const files = { "config.json": config, "tokenizer.json": Buffer.from("{}"), "model.safetensors": GGUF };
    const { hub, install, filesIn } = await setUp({ files });
    await expect(install()).rejects.toThrow(/"gpt2", is unknown/);
    expect(hub.downloads().map(({ file }) => file)).not.toContain("model.safetensors");
    expect(filesIn(".")).toEqual([]);
  });

  test.runIf(process.platform === "linux")("a disk that fills up during the download", async () => {
    const { home, install, filesIn } = await setUp();
    mkdirSync(join(home, "incoming/acme--tiny"), { recursive: true });
    symlinkSync("/dev/full", join(home, "incoming/acme--tiny", FILE));
    await expect(install()).rejects.toThrow(/the disk is full. Free some space/);
    expect(filesIn(".")).toEqual([FILE]);
  });
});

describe("the user's settings", () => {
  test.each([
    ["HF_TOKEN", { HF_TOKEN: "hf_variable" }, "Bearer hf_variable"],
    ["the token that `hf auth login` saved", {}, "Bearer hf_saved"],
  ])("%s goes to the hub and not to its CDN", async (_, environment, header) => {
    const { home, hub, install } = await setUp({ environment });
    writeFileSync(join(home, "token"), "hf_saved\r\n");
    await install();
    const sent = hub.requests.map(({ origin, headers }) => [origin, headers.authorization]);
    expect(sent).toEqual([
      ["hub", header],
      ["hub", header],
      ["cdn", undefined],
    ]);
  });

  test.each([
    ["", true],
    ["127.0.0.1", false],
  ])("a proxy with NO_PROXY=%s is used: %s", async (NO_PROXY, isUsed) => {
    let used = false;
    const proxy = createServer(({ url, headers }, response) => {
      used = true;
      get(url, { headers }, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    });
    const { install } = await setUp({ environment: { HTTP_PROXY: new URL(await listening(proxy)).host, NO_PROXY } });
    expect(readFileSync(await install()).equals(GGUF)).toBe(true);
    expect(used).toBe(isUsed);
  });
});

describe("a repository with several files", () => {
  const names = [
    "mmproj-F16.gguf",
    "m-UD-IQ2_M.gguf",
    "m-UD-Q4_K_XL.gguf",
    "m-Q8_0-00001-of-00002.gguf",
    "m-Q8_0-00002-of-00002.gguf",
    "m-Q8_0.gguf",
    "m.q4_k_m.gguf",
    "m-BF16.gguf",
    "m-Q6_K-00001-of-00002.gguf",
  ];
  const files = Object.fromEntries(names.map((name) => [name, GGUF]));

  test.each([
    ["", "m.q4_k_m.gguf"],
    [":q8_0", "m-Q8_0.gguf"],
    [":UD-Q4_K_XL", "m-UD-Q4_K_XL.gguf"],
  ])("gives for acme/tiny%s the file %s", async (label, expected) => {
    const { hub, install } = await setUp({ files });
    await install(NAME + label);
    expect(hub.downloads().map(({ file }) => file)).toEqual([expected]);
  });

  test.each([
    [":UD-IQ2_M", /does not read UD-IQ2_M. Choose one of Q4_K_M/],
    [":F16", /no GGUF in F16. Choose one of Q4_K_M, Q8_0, BF16/],
    [":Q6_K", /no GGUF in Q6_K/],
  ])("refuses %s before any download", async (label, message) => {
    const { hub, install } = await setUp({ files });
    await expect(install(NAME + label)).rejects.toThrow(message);
    expect(hub.downloads()).toEqual([]);
  });
});

describe("a split GGUF", async () => {
  const parts = await splitTinyModel("Q4_K_M/big-Q4_K_M");
  const files = { "mmproj-F16.gguf": GGUF, "Q4_K_M/mmproj-Q4_K_M.gguf": GGUF, ...parts };
  const [first, second] = Object.keys(parts);

  test("in a subfolder is stored whole, and counts as installed only with all its parts", async () => {
    const { hub, store, install, progress } = await setUp({ files });
    const path = await install();
    const bytes = parts[first].length + parts[second].length;
    expect(hub.downloads().map(({ file }) => file)).toEqual([first, second]);
    expect([await store.list(), progress.at(-1)]).toEqual([[{ name: NAME, path, bytes }], 1]);
    expect((await ModelFile.open(path)).bytes).toBe(bytes);

    rmSync(path.replace("00001", "00002"));
    expect(await store.list()).toEqual([]);
  });

  test("resumes at the part that failed", async () => {
    let failing = true;
    const intercept = (it, response) => failing && it.file === second && response.writeHead(403).end();
    const { hub, install } = await setUp({ files, intercept });
    await expect(install()).rejects.toThrow(/403/);
    failing = false;
    await install();
    expect(hub.downloads().map(({ file }) => file)).toEqual([first, second]);
  });

  test("is refused by its first part, before the rest has come", async () => {
    const foreign = await splitTinyModel("big", (it) => (it["general.architecture"] = typed("STRING", "gemma3")));
    const files = { ...foreign, "big-00002-of-00002.gguf": Buffer.alloc(2 ** 25) };
    const { install, progress, filesIn } = await setUp({ files });
    await expect(install()).rejects.toThrow(/"gemma3", is unknown/);
    expect(progress.at(-1)).toBeLessThan(0.5);
    expect(filesIn(".")).toEqual([]);
  });
});

describe("removing", () => {
  const atOnce = (_, action) => action();

  test("deletes one model while nothing uses its file, and its unfinished download", async () => {
    const { home, store, install, filesIn } = await setUp();
    const [path, other] = [await install(), await install(`${NAME}:Q8_0`)];
    writeFiles(home, { "incoming/acme--tiny/part": "", "incoming/acme--unfinished/part": "" });
    const without = vi.fn(atOnce);
    await store.remove("ACME/tiny", without);
    await store.remove("acme/unfinished", without);
    expect(without.mock.calls.map(([path]) => path)).toEqual([path]);
    expect([(await store.list()).map(({ path }) => path), filesIn("incoming")]).toEqual([[other], []]);
    await expect(store.remove(NAME, atOnce)).rejects.toThrow(/^Cannot remove acme\/tiny: it is not installed/);
  });

  test("takes the conversion of a folder that is gone, and never a file of the user's", async () => {
    const { home, store } = await setUp();
    const manifest = JSON.stringify({ version: 1, name: "/gone/checkpoint", fingerprint: "1" });
    writeFiles(home, {
      "models/folder-1/model.gguf": GGUF,
      "models/folder-1/manifest.json": manifest,
      "own.gguf": GGUF,
    });
    await store.remove("/gone/checkpoint", atOnce);
    await expect(store.remove(join(home, "own.gguf"), atOnce)).rejects.toThrow(/only uses .*own.gguf in place/);
    expect([readdirSync(join(home, "models")), readdirSync(home).includes("own.gguf")]).toEqual([[], true]);
  });

  test("leaves a download that is under way alone", async () => {
    const asked = Promise.withResolvers();
    const intercept = (it, response) => it.origin === "cdn" && !asked.resolve(() => response.end(it.bytes));
    const { store, install } = await setUp({ intercept });
    const installing = install();
    const answer = await asked.promise;
    await expect(store.remove(NAME, atOnce)).rejects.toThrow(/it is being installed/);
    answer();
    expect(readFileSync(await installing).equals(GGUF)).toBe(true);
  });
});

test("a repository that was installed before the catalogue listed it is that model", async () => {
  const [name, repository] = ["mistral-7b", "bartowski/Mistral-7B-Instruct-v0.3-GGUF"];
  const folder = "models/bartowski--mistral-7b-instruct-v0.3-gguf";
  const manifest = JSON.stringify({ version: 1, name: repository });
  const store = new Store(folderWith({ [`${folder}/model.gguf`]: GGUF, [`${folder}/manifest.json`]: manifest }));
  expect(await store.list()).toMatchObject([{ name, path: await store.locate(repository) }]);
  await store.remove(name, (_, action) => action());
  expect(await store.list()).toEqual([]);
});

test("a name that is no model lists those that are", async () => {
  const store = new Store(folderWith());
  await expect(store.locate("qwen")).rejects.toThrow(/no such model.*qwen2.5-coder-1.5b/);
  await expect(store.locate("qwen2.5-coder-1.5b")).rejects.toThrow(/is not installed/);
});

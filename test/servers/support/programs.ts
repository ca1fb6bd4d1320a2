// The real servers, on the loopback interface.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, symlink } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, vi } from "vitest";

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
});

export function llamaServer(model, ...options) {
  const fixed = ["--model", model, "--host", "127.0.0.1", "--ctx-size", "1024", "--parallel", "1", "--threads", "1"];
  const launch = (port) => [[...fixed, "--port", port, "--no-warmup", "--offline", ...options], {}];
  return start(".cache/reference-tools/bin/llama-server", "/health", launch);
}

/** Has no models but those given to `create`, and its cloud features are off. */
export async function ollamaServer() {
  const home = await mkdtemp(join(tmpdir(), "galerne-ollama-"));
  cleanUps.push(() => rm(home, { recursive: true }));
  const blobs = join(home, ".ollama/models/blobs");
  await mkdir(blobs, { recursive: true });
  const launch = (port) => [["serve"], { HOME: home, OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_NO_CLOUD: "1" }];
  const server = await start(".cache/ollama/bin/ollama", "/api/version", launch);

  const create = async (model, path, fields = {}) => {
    const hash = createHash("sha256")
      .update(await readFile(path))
      .digest("hex");
    await rm(join(blobs, `sha256-${hash}`), { force: true });
    await symlink(path, join(blobs, `sha256-${hash}`));
    const parameters = { num_ctx: 1024, num_thread: 1 };
    const body = JSON.stringify({
      model,
      files: { "model.gguf": `sha256:${hash}` },
      parameters,
      stream: false,
      ...fields,
    });
    const response = await fetch(`${server.url}/api/create`, { method: "POST", body });
    expect(await response.json()).toEqual({ status: "success" });
  };
  return { ...server, create };
}

async function start(program, healthPath, launch) {
  const port = await freePort();
  const [args, env] = launch(String(port));
  const child = spawn(resolve(program), args, { env });
  const exited = once(child, "exit");
  cleanUps.push(() => (child.kill(), exited));
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (log += data));

  const url = `http://127.0.0.1:${port}`;
  const isReady = async () => (await fetch(url + healthPath).catch(() => undefined))?.ok;
  await vi.waitUntil(async () => child.exitCode !== null || (await isReady()), { timeout: 120_000 });
  if (child.exitCode !== null) throw new Error(`${program} did not start:\n${log}`);
  return { url, log: () => log };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

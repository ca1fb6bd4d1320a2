import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { loadCpuBuild } from "../../../engine/cpu/cpu-device.ts";
import type { Options } from "../options.ts";

export interface Reply {
  content: string;
  stop_type?: string;
  timings?: { prompt_n: number };
}

export class LlamaServer {
  constructor(private readonly url: string) {}

  async post<T = Reply>(route: string, body: object): Promise<T> {
    return (await (await this.send(route, body)).json()) as T;
  }

  /** Closing the stream is the only way to cancel: the server stops when it next fails to write to it. */
  async *stream(route: string, body: object, signal: AbortSignal): AsyncGenerator<Reply> {
    const response = await this.send(route, { ...body, stream: true }, signal);
    let unread = "";
    for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
      const events = (unread + text).split("\n\n");
      unread = events.pop()!;
      for (const event of events.filter((event) => event.startsWith("data: "))) {
        const reply = JSON.parse(event.slice("data: ".length)) as Reply | { error: unknown };
        if ("error" in reply) throw new Error(`llama-server failed on ${route}: ${JSON.stringify(reply.error)}`);
        yield reply;
      }
    }
  }

  async isReady(): Promise<boolean> {
    return (await fetch(`${this.url}/health`).catch(() => undefined))?.ok ?? false;
  }

  private async send(route: string, body: object, signal?: AbortSignal): Promise<Response> {
    const response = await fetch(this.url + route, { method: "POST", body: JSON.stringify(body), signal });
    if (!response.ok) throw new Error(`llama-server refused ${route}: ${await response.text()}`);
    return response;
  }
}

/** Each arm gets a server of its own, so that it neither inherits a cache nor shares the processor. */
export async function withLlamaServer<T>(
  { llamaServer, model, device }: Pick<Options, "llamaServer" | "model" | "device">,
  flags: string[],
  use: (server: LlamaServer) => Promise<T>,
): Promise<T> {
  if (!llamaServer) throw new Error("The baselines need --llama-server. Give its path, or choose --arms galerne");
  const port = await freePort();
  const placement = device === "cpu" ? ["--device", "none"] : ["--gpu-layers", "all"];
  const common = ["--model", model, "--host", "127.0.0.1", "--port", `${port}`, "--threads", `${await threads()}`];
  const child = spawn(llamaServer, [...common, ...placement, ...flags], { stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (data: Buffer) => (log = (log + data.toString()).slice(-1000)));
  await once(child, "spawn");
  const closed = once(child, "close");
  const stop = (): void => void child.kill("SIGKILL");
  process.once("exit", stop);
  try {
    const server = new LlamaServer(`http://127.0.0.1:${port}`);
    while (!(await server.isReady())) {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error(`llama-server ended:\n${log}`);
      await sleep(100);
    }
    return await use(server);
  } finally {
    process.off("exit", stop);
    stop();
    await closed;
  }
}

/** As many as Galerne's CPU device takes. llama-server's own default ignores a container's quota. */
async function threads(): Promise<number> {
  const { cpuMathCores } = await loadCpuBuild();
  return Math.min(cpuMathCores, availableParallelism());
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

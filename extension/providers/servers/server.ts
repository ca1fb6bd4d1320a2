import { setTimeout } from "node:timers/promises";
import { explain } from "../../../engine/explain.ts";
import type { ChatRequest, Generation, Output, Reply, ReplyPart } from "../../../engine/service/protocol.ts";
import type { ChatProvider, Provider, Request } from "../provider.ts";
import { unlessAborted } from "../unless-aborted.ts";
import { rootOf } from "./address.ts";
import type { Backend, Dialect } from "./backend.ts";
import { reply } from "./chat/reply.ts";
import { generate, usageOf } from "./completion/generate.ts";
import { Failure } from "./http/failure.ts";
import { Http, type Call } from "./http/http.ts";
import { Pacer, type Urgency } from "./http/pacer.ts";
import { llamaCpp } from "./protocols/llama-cpp.ts";
import { mistral } from "./protocols/mistral.ts";
import { ollama } from "./protocols/ollama.ts";
import { openai } from "./protocols/openai.ts";
import type { Protocol, ServerSettings } from "./settings.ts";

const DIALECTS: Record<Protocol, Dialect> = { openai, mistral, "llama.cpp": llamaCpp, ollama };

/** A chat's prompt may take minutes, and Ollama sends nothing while the model writes a tool call. */
const PATIENCE = {
  brief: { firstMs: 60_000, silenceMs: 30_000 },
  long: { firstMs: 600_000, silenceMs: 300_000 },
};
/** A metered server is asked only once the typing has paused for this long. */
const PAUSE_MS = 200;
/** A server that was restarted with another model has been unused for at least this long. */
const RESTART_MS = 1000;
/** Code has nearer four. */
const BYTES_PER_TOKEN = 3;

export interface ServedModel extends Pick<Backend, "model" | "context" | "format" | "isMetered"> {
  /** The host that code goes to, if it leaves this machine. A local Ollama passes its cloud models' requests on. */
  leavesTo?: string;
}

/** A model on a server. It holds what was learned of the server and how long to leave it alone, so keep one. */
export class Server implements Provider, ChatProvider, Disposable {
  private readonly http: Http;
  private readonly dialect: Dialect;
  private readonly wanted: Pick<ServerSettings, "model" | "context">;
  private readonly pacer = new Pacer();
  private readonly lifetime = new AbortController();
  private opening?: Promise<Backend>;
  private lastUsed: number = 0;

  /** Throws for a bad address or key. Nothing is sent until the first request. */
  constructor({ url, protocol, model, key, context, environment = process.env }: ServerSettings) {
    const root = rootOf(url);
    this.dialect = DIALECTS[protocol];
    this.wanted = { model: model || undefined, context };
    try {
      this.http = new Http(root, key, environment);
    } catch (error) {
      throw explain(`Cannot use the server ${new URL(root).host}`, error);
    }
  }

  listModels(signal?: AbortSignal): Promise<string[]> {
    return this.paced("asked", signal, (signal) => this.dialect.models(this.http, { signal, ...PATIENCE.brief }));
  }

  /** Sends no code, and may be called for each keystroke. Rejects with the cause if the server or the model cannot be used. */
  describe(signal?: AbortSignal): Promise<ServedModel> {
    return this.paced("typing", signal, async (signal) => {
      const { model, context, format, isMetered, forwardsTo } = await this.backend(signal);
      const leavesTo = forwardsTo ?? (this.http.leavesMachine ? this.http.host : undefined);
      return { model, context, format, isMetered, leavesTo };
    });
  }

  async generate(request: Request, onOutput: (output: Output) => void, signal?: AbortSignal): Promise<Generation> {
    const isHole = typeof request.prompt !== "string";
    const urgency = request.ahead ? "ahead" : isHole ? "typing" : "asked";
    if (isHole && (await this.paced(urgency, signal, (signal) => this.backend(signal))).isMetered) {
      if (request.maxTokens === 0) return { finish: "limit", ...usageOf({}) };
      if (request.ahead) throw new Error("Nothing is asked of a metered server ahead of need.");
      await setTimeout(PAUSE_MS, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
    return this.stream(urgency, signal, onOutput, (backend, show, call) => generate(backend, request, show, call));
  }

  chat(request: ChatRequest, onPart: (part: ReplyPart) => void, signal?: AbortSignal): Promise<Reply> {
    return this.stream("asked", signal, onPart, (backend, show, call) => reply(backend, request, show, call));
  }

  async contextSize(): Promise<number> {
    return (await this.describe()).context ?? Infinity;
  }

  countTokens(text: string): Promise<number> {
    return Promise.resolve(Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN));
  }

  /** Closes every request. */
  dispose(): void {
    this.lifetime.abort();
    this.http.close();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private stream<Part, Result>(
    urgency: Urgency,
    signal: AbortSignal | undefined,
    onPart: (part: Part) => void,
    work: (backend: Backend, show: (part: Part) => void, call: Call) => Promise<Result>,
  ): Promise<Result> {
    return this.paced(urgency, signal, async (signal, commit) => {
      const show = (part: Part): void => {
        commit();
        onPart(part);
      };
      const call = { signal, ...PATIENCE[urgency === "asked" ? "long" : "brief"] };
      const result = await work(await this.backend(signal), show, call);
      commit();
      return result;
    });
  }

  private async paced<T>(
    urgency: Urgency,
    own: AbortSignal | undefined,
    attempt: (signal: AbortSignal, commit: () => void) => Promise<T>,
  ): Promise<T> {
    const signal = AbortSignal.any([this.lifetime.signal, ...(own ? [own] : [])]);
    try {
      signal.throwIfAborted();
      return await this.pacer.run(urgency, signal, (commit) => attempt(signal, commit));
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof Failure ? explain(`Cannot use the server ${this.http.host}`, error) : error;
    }
  }

  private backend(signal: AbortSignal): Promise<Backend> {
    const call = { signal: this.lifetime.signal, ...PATIENCE.brief };
    const open = (): Promise<Backend> => this.dialect.open(this.http, this.wanted, call);
    const renew = async (backend: Backend): Promise<Backend> =>
      (await backend.isCurrent?.(call)) === false ? open() : backend;
    if (!this.opening || Date.now() - this.lastUsed > RESTART_MS) {
      const opening = (this.opening = this.opening?.then(renew) ?? open());
      opening.catch(() => this.opening === opening && (this.opening = undefined));
    }
    this.lastUsed = Date.now();
    return unlessAborted(this.opening, signal);
  }
}

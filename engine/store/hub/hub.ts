import { listFiles } from "@huggingface/hub";
import { EnvHttpProxyAgent, fetch, type Response } from "undici";
import { retrying, TransientError } from "./retry.ts";
import type { HubSettings } from "./settings.ts";

export interface HubFile {
  name: string;
  bytes: number;
  /** Large files have a SHA-256, and small ones git's SHA-1. */
  checksum: { kind: "sha256" | "git"; hex: string };
}

/** One repository on Hugging Face. Nothing else in the engine touches the network. */
export class Repository implements AsyncDisposable {
  private readonly agent: EnvHttpProxyAgent;
  private isTokenRefused: boolean = false;

  constructor(
    private readonly name: string,
    private readonly settings: HubSettings,
    readonly signal: AbortSignal,
  ) {
    if (settings.offline) throw new Error("HF_HUB_OFFLINE is set. Unset it, or choose an installed model");
    const { proxies, timeoutMs } = settings;
    this.agent = new EnvHttpProxyAgent({ ...proxies, headersTimeout: timeoutMs, bodyTimeout: timeoutMs });
  }

  /** The files in all folders. Each part of their names is safe to use on disk. */
  async list(): Promise<HubFile[]> {
    const get = ((url: string) => this.get(url)) as unknown as typeof globalThis.fetch;
    const repo = { type: "model", name: this.name } as const;
    const listing = { repo, recursive: true, hubUrl: this.settings.endpoint, fetch: get };
    const entries = await retrying(() => Array.fromAsync(listFiles(listing)).catch(this.fail), this.signal);
    return entries
      .filter(({ type, path }) => type === "file" && path.split("/").every((part) => /^\w[\w.+ -]*$/.test(part)))
      .map(({ path, size, oid = "", lfs }) => ({
        name: path,
        bytes: lfs?.size ?? size,
        checksum: lfs ? { kind: "sha256", hex: lfs.oid } : { kind: "git", hex: oid },
      }));
  }

  /** A file from byte `from` on. A server may ignore that, so `start` tells where the chunks begin. */
  async read(file: HubFile, from: number): Promise<{ start: number; chunks: AsyncIterable<Uint8Array> }> {
    const path = file.name.split("/").map(encodeURIComponent).join("/");
    const url = `${this.settings.endpoint}/${this.name}/resolve/main/${path}`;
    const response = await this.get(url, from > 0 ? { range: `bytes=${from}-` } : {});
    return { start: response.status === 206 ? from : 0, chunks: this.body(response) };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.agent.destroy();
  }

  private async get(url: string, headers: Record<string, string> = {}): Promise<Response> {
    const { token, endpoint } = this.settings;
    // `fetch` itself drops the token on a redirect to another origin, such as the hub's CDN.
    const isSigned = token && !this.isTokenRefused && new URL(url).origin === new URL(endpoint).origin;
    const sent = isSigned ? { ...headers, authorization: `Bearer ${token}` } : headers;
    const response = await fetch(url, { headers: sent, dispatcher: this.agent, signal: this.signal }).catch(this.fail);
    if (response.ok) return response;

    await response.body?.cancel();
    const { status } = response;
    // The hub refuses an expired token even for a public repository.
    if (status === 401 && isSigned) {
      this.isTokenRefused = true;
      return this.get(url, headers);
    }
    const answer = `${new URL(endpoint).host} answered ${status} for ${this.name}`;
    if (status === 408 || status === 429 || status >= 500) {
      throw new TransientError(`${answer}. Try again later`, Number(response.headers.get("retry-after")) || 0);
    }
    throw new Error(
      `${answer}. Check the name; if the repository is gated, accept its terms and set HF_TOKEN${this.isTokenRefused ? " to a valid token" : ""}`,
    );
  }

  private async *body(response: Response): AsyncGenerator<Uint8Array> {
    try {
      yield* response.body ?? [];
    } catch (error) {
      this.fail(error);
    }
  }

  /** `fetch` reports each network fault as a TypeError, with the real one as its cause. */
  private readonly fail = (error: unknown): never => {
    const { host } = new URL(this.settings.endpoint);
    if (error instanceof SyntaxError) throw new Error(`${host} did not answer with a file list. Check the network`);
    if (!(error instanceof TypeError && error.cause)) throw error;
    const { message, code } = error.cause as NodeJS.ErrnoException;
    throw new TransientError(`the connection to ${host} failed (${message || code}). Check the network and try again`);
  };
}

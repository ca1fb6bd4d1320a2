import { EnvHttpProxyAgent, request, type Dispatcher } from "undici";
import type { z } from "zod";
import { proxiesIn, type Environment } from "../../../../engine/environment.ts";
import { checked } from "../../../../engine/store/checked.ts";
import { leavesMachine } from "../address.ts";
import { brokeOff, Failure, failureOf, quote } from "./failure.ts";
import { whole, type Framing } from "./framing.ts";

export interface Call {
  signal: AbortSignal;
  /** How long the server may take over the first part of its reply, and over each later one. */
  firstMs: number;
  silenceMs: number;
}

const CONNECT_MS = 10_000;
/** A stream spends a few hundred bytes on each token. */
const MAX_REPLY_MIB = 64;
const WRONG_SERVER = "Check the address and the protocol";

/** Requests to one server. Redirects are not followed, so neither the key nor any code goes elsewhere. */
export class Http {
  readonly host: string;
  readonly leavesMachine: boolean;
  private readonly agent: Dispatcher;
  // Private in earnest, so that no log can get it by printing this object.
  readonly #key: string | undefined;

  constructor(
    private readonly root: string,
    key: string | undefined,
    environment: Environment,
  ) {
    this.host = new URL(root).host;
    this.leavesMachine = leavesMachine(root);
    this.#key = key?.trim() || undefined;
    if (/[^!-~]/.test(this.#key ?? ""))
      throw new Error("the key has a space or a character outside ASCII. Set it again");
    // A proxy would take code off a machine that the user believes it stays on.
    const proxies = proxiesIn(this.leavesMachine ? environment : {});
    this.agent = new EnvHttpProxyAgent({ ...proxies, connectTimeout: CONNECT_MS, headersTimeout: 0, bodyTimeout: 0 });
  }

  /** A POST, or a GET if there is no `body`. */
  async json<T>(path: string, body: object | undefined, schema: z.ZodType<T>, call: Call): Promise<T> {
    return (await Array.fromAsync(this.stream(path, body, schema, whole, call)))[0]!;
  }

  /** Gives at least one document. Leaving it early closes the request, which is how servers are told to stop. */
  async *stream<T>(
    path: string,
    body: object | undefined,
    schema: z.ZodType<T>,
    framing: Framing,
    call: Call,
  ): AsyncIterable<T> {
    const closing = new AbortController();
    const signal = AbortSignal.any([call.signal, closing.signal]);
    const allow = (ms: number): NodeJS.Timeout => setTimeout(() => closing.abort(silence(ms)), ms);
    let [timer, isEmpty] = [allow(call.firstMs), true];
    try {
      for await (const document of framing(await this.send(path, body, signal))) {
        signal.throwIfAborted();
        clearTimeout(timer);
        [timer, isEmpty] = [allow(call.silenceMs), false];
        yield this.read(document, schema);
      }
      if (isEmpty) throw new Failure("transient", `its reply was empty, or of another kind. ${WRONG_SERVER}`);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Failure) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      const cause = `the connection failed (${quote(message || code, this.#key)})`;
      throw isEmpty ? new Failure("transient", `${cause}. Check that it runs, and its address`) : brokeOff();
    } finally {
      clearTimeout(timer);
      closing.abort();
    }
  }

  close(): void {
    void this.agent.destroy();
  }

  private async send(path: string, body: object | undefined, signal: AbortSignal): Promise<AsyncIterable<string>> {
    const response = await request(this.root + path, {
      method: body ? "POST" : "GET",
      headers: { "content-type": body && "application/json", authorization: this.#key && `Bearer ${this.#key}` },
      // Half a surrogate pair is an error to most JSON parsers.
      body: JSON.stringify(body, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value)),
      dispatcher: this.agent,
      signal,
    });
    const chunks = bounded(response.body);
    if (response.statusCode < 300) return chunks;
    const [text = ""] = await Array.fromAsync(whole(chunks)).catch(() => []);
    throw failureOf(response.statusCode, response.headers, quote(parse(text), this.#key));
  }

  private read<T>(text: string, schema: z.ZodType<T>): T {
    const document = parse(text);
    if (document === undefined) throw new Failure("refused", `its reply is not JSON. ${WRONG_SERVER}`);
    // Once a stream has begun, an error can only come as a part of it.
    const { error, object } = Object(document) as { error?: { code?: unknown }; object?: unknown };
    if (error || object === "error") throw failureOf(Number(error?.code) || 500, {}, quote(document, this.#key));
    try {
      return checked(schema, document, "its reply");
    } catch (error) {
      throw new Failure("refused", `${(error as Error).message}. ${WRONG_SERVER}`);
    }
  }
}

async function* bounded(body: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  const utf8 = new TextDecoder();
  let room = MAX_REPLY_MIB * 2 ** 20;
  for await (const bytes of body) {
    if ((room -= bytes.length) < 0)
      throw new Failure("refused", `its reply is over ${MAX_REPLY_MIB} MiB. ${WRONG_SERVER}`);
    yield utf8.decode(bytes, { stream: true });
  }
}

function silence(ms: number): Failure {
  return new Failure("refused", `it sent nothing for ${ms / 1000} seconds. See its log, and whether it is overloaded`);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

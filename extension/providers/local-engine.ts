import { homedir } from "node:os";
import {
  CancellationTokenSource,
  createMessageConnection,
  ResponseError,
  type MessageConnection,
  type RequestType,
} from "vscode-jsonrpc/node";
import * as protocol from "../../engine/service/protocol.ts";
import type { DevicePreference, Generation, ModelChoice, Output, Progress } from "../../engine/service/protocol.ts";
import type { EngineProcess } from "./engine-process.ts";
import type { ChatProvider, Provider, Request } from "./provider.ts";

/** After this many deaths within the window, the engine is left alone until the first of them is that old. */
const CRASH_LIMIT = { count: 3, windowMs: 60_000 };

interface Link {
  connection: MessageConnection;
  pid: number;
  executable: string;
  close(): void;
}

/** A client of the engine process. It connects on first use, and again after the engine has died. */
export class LocalEngine {
  private link?: Promise<Link>;
  private crashes: number[] = [];
  private readonly listeners = new Map<number, (output: Output) => void>();
  private readonly partListeners = new Map<number, (part: protocol.ReplyPart) => void>();
  private lastJob: number = 0;

  /** `onProgress` gets undefined when the work that it was told of is over. */
  constructor(
    readonly process: EngineProcess,
    private readonly onProgress: (progress: Progress | undefined) => void = () => {},
  ) {}

  async identify(): Promise<{ pid: number; executable: string }> {
    const { pid, executable } = await this.connected();
    return { pid, executable };
  }

  survey(device: DevicePreference): Promise<protocol.Survey> {
    return this.request(protocol.SURVEY, { device });
  }

  /** Every GGUF that other tools hold. This reads their headers, which takes a while the first time. */
  surveyOthers(device: DevicePreference): Promise<protocol.ModelListing[]> {
    return this.request(protocol.SURVEY_OTHERS, { device });
  }

  /** Installs the model, unless a file that the device can run is here already. */
  pull(choice: ModelChoice, environment: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<{ path: string }> {
    return this.request(protocol.PULL, { ...choice, environment: forEngine(environment) }, signal);
  }

  /** The GGUF file of `model`. Rejects if that is not installed. */
  locate(model: string): Promise<string> {
    return this.request(protocol.LOCATE, { model });
  }

  /** Waits until the model's running jobs have ended, in every window. */
  remove(model: string, signal?: AbortSignal): Promise<void> {
    return this.request(protocol.REMOVE, { model }, signal);
  }

  /** Removes the saved caches of a conversation, which hold its tokens. */
  forget(conversation: string): Promise<void> {
    return this.request(protocol.FORGET, { conversation });
  }

  /** Rejects with the cause if `model` cannot be used. A GGUF file that is used in place is not checked by `pull`. */
  async verify(model: string): Promise<void> {
    await this.tokenize(model, "");
  }

  plan(choice: ModelChoice): Promise<protocol.MemoryPlan> {
    return this.request(protocol.PLAN, choice);
  }

  load(choice: ModelChoice): Promise<{ context: number; format: string }> {
    return this.request(protocol.LOAD, choice);
  }

  tokenize(model: string, text: string): Promise<number[]> {
    return this.request(protocol.TOKENIZE, { model, text });
  }

  roles(model: string): Promise<protocol.Role[]> {
    return this.request(protocol.ROLES_OF, { model });
  }

  provider(choice: ModelChoice): Provider & ChatProvider {
    return {
      generate: async (request: Request, onOutput, signal): Promise<Generation> => {
        const job = ++this.lastJob;
        this.listeners.set(job, onOutput);
        const generation = this.request(protocol.GENERATE, { ...choice, ...request, job }, signal);
        return generation.finally(() => this.listeners.delete(job));
      },
      chat: async (request, onPart, signal): Promise<protocol.Reply> => {
        const job = ++this.lastJob;
        // The engine may have finished a call by the time that it hears of the cancel.
        this.partListeners.set(job, (part) => signal?.aborted || onPart(part));
        const reply = await this.request(protocol.CHAT, { ...choice, ...request, job }, signal).finally(() =>
          this.partListeners.delete(job),
        );
        signal?.throwIfAborted();
        return reply;
      },
      contextSize: async () => (await this.load(choice)).context,
      countTokens: async (text) => (await this.tokenize(choice.model, text)).length,
    };
  }

  dispose(): void {
    this.link?.then((link) => link.close()).catch(() => {});
    this.link = undefined;
  }

  private async request<P, R>(type: RequestType<P, R, void>, params: P, signal?: AbortSignal): Promise<R> {
    const { connection } = await this.connected();
    signal?.throwIfAborted();
    const cancellation = new CancellationTokenSource();
    const cancel = (): void => cancellation.cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await connection.sendRequest<R>(type.method, params, cancellation.token);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ResponseError && error.code === protocol.REFUSED) throw error;
      const remedy = `It starts again with the next request. Its log is ${this.process.log}`;
      throw new Error(`The engine stopped unexpectedly. ${remedy}.`, { cause: error });
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  private connected(): Promise<Link> {
    this.crashes = this.crashes.filter((time) => Date.now() - time < CRASH_LIMIT.windowMs);
    if (this.crashes.length >= CRASH_LIMIT.count) {
      const remedy = `See ${this.process.log}, and try the device "cpu" if it blames the GPU driver`;
      return Promise.reject(new Error(`The engine keeps stopping, and is left alone for a minute. ${remedy}.`));
    }
    // The first try can meet an engine in the moment that it exits.
    return (this.link ??= this.open()
      .catch(() => this.open())
      .catch((error: unknown) => {
        this.link = undefined;
        throw error;
      }));
  }

  private async open(): Promise<Link> {
    const socket = await this.process.connect();
    const connection = createMessageConnection(socket, socket);
    connection.onNotification(protocol.OUTPUT, ({ job, ...output }) => this.listeners.get(job)?.(output));
    connection.onNotification(protocol.PART, ({ job, part }) => this.partListeners.get(job)?.(part));
    connection.onNotification(protocol.PROGRESS, ({ progress }) => this.onProgress(progress));
    // Only disposal rejects the requests that are still open.
    connection.onClose(() => connection.dispose());
    connection.listen();
    const identity = await connection.sendRequest(protocol.IDENTIFY, forEngine(process.env));

    const onCrash = (): void => {
      this.link = undefined;
      this.crashes.push(Date.now());
      this.onProgress(undefined);
    };
    socket.once("close", onCrash);
    return { connection, ...identity, close: () => void socket.off("close", onCrash).destroy() };
  }
}

/** The engine may be another terminal's, so it is told the variables of this one that say where models are. */
function forEngine(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const relevant = /^HF_|_CACHE$|^XDG_CACHE_HOME$|^OLLAMA_MODELS$|_proxy$/i;
  return {
    ...Object.fromEntries(Object.entries(environment).filter(([name]) => relevant.test(name))),
    HOME: homedir(),
  };
}

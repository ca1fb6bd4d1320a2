import { parentPort, Worker, workerData } from "node:worker_threads";
import type { Unreadable } from "../files/disk.ts";
import { summarize, type Summary } from "../index/summary.ts";
import { LIMITS } from "../limits.ts";
import { Grammars } from "../syntax/grammars.ts";
import { startRuntime, type WasmModule } from "../syntax/wasm-runtime.ts";

/** WebAssembly never gives memory back, so an idle thread is ended. */
const IDLE_MS = 30_000;
/** A grammar's scanner can loop where the parser's own deadline does not see it. */
const STUCK_MS = 10 * LIMITS.parseMs;

/** The thread keeps nothing, and with the default sizes V8 would let its garbage pile up. */
const HEAP = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 512 };

type Answer = Summary | Unreadable;

/** Parses files for the index on a thread of its own, so that no file and no grammar holds up a query. */
export class ParsingThread {
  private thread?: Worker;
  private timer?: NodeJS.Timeout;
  /** Answered in order. */
  private readonly asked: { path: string; resolve: (answer: Answer | Promise<Answer>) => void }[] = [];

  constructor(
    private readonly script: string,
    private readonly runtime: WasmModule | undefined,
  ) {}

  summarize(path: string): Promise<Answer> {
    return new Promise((resolve) => {
      if (this.asked.push({ path, resolve }) === 1) this.watch();
      (this.thread ??= this.start()).postMessage(path);
    });
  }

  private start(): Worker {
    const thread = new Worker(this.script, { workerData: this.runtime, resourceLimits: HEAP });
    thread.on("error", () => thread === this.thread && this.stop());
    return thread.on("message", (answer: Answer) => {
      if (thread !== this.thread) return;
      this.asked.shift()!.resolve(answer);
      this.watch();
    });
  }

  private watch(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stop(), this.asked.length > 0 ? STUCK_MS : IDLE_MS);
  }

  /** The file in hand, if any, is read without a grammar, and the rest go to a new thread. */
  private stop(): void {
    void this.thread?.terminate();
    this.thread = undefined;
    const [culprit, ...rest] = this.asked.splice(0);
    const unparsed = "the parser crashed or hung";
    culprit?.resolve(
      summarize(culprit.path, undefined).then((words) => (typeof words === "string" ? words : { ...words, unparsed })),
    );
    for (const { path, resolve } of rest) resolve(this.summarize(path));
  }
}

/** The thread's side. */
export async function serveSummaries(folder: string): Promise<void> {
  const runtime = workerData as WasmModule | undefined;
  if (runtime) await startRuntime(runtime);
  const grammars = runtime && new Grammars(folder);
  let last = Promise.resolve();
  parentPort!.on("message", (path: string) => {
    last = last.then(async () => parentPort!.postMessage(await summarize(path, grammars)));
  });
}

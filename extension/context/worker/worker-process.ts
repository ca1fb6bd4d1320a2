import { fork, type ChildProcess } from "node:child_process";
import { join } from "node:path";
import type { Listener } from "../listener.ts";
import { LEXICAL, type Call, type Method, type Report } from "./protocol.ts";

const NODE = process.platform === "win32" ? "node.exe" : "node";
/** A worker that owes an answer and says nothing for this long is taken to hang. */
const SILENCE_MS = 20_000;
/** These wait for the index, which may rightly be silent for longer. */
const UNHURRIED: Method[] = ["setRoots", "pack"];

/**
 * One life of the worker. It is a process on the stock Node, not a thread of the host: grammars need V8 flags that
 * hold for a whole process (see wasm-runtime.ts), and a fatal error in V8 ends all threads of one.
 */
export class WorkerProcess {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (result: unknown) => void>();
  private lastId = 0;
  private lastHeard = 0;
  private isOver = false;

  constructor(
    runtime: string,
    isLexical: boolean,
    listener: Listener,
    private readonly onFault: (reason: string) => void,
  ) {
    this.child = fork(join(runtime, "context-worker.js"), isLexical ? [LEXICAL] : [], {
      execPath: join(runtime, NODE),
      execArgv: ["--max-semi-space-size=8"],
      env: { ...process.env, NODE_OPTIONS: undefined },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      ...{ windowsHide: true },
    });
    this.child.on("error", (error: NodeJS.ErrnoException) => this.fail(`could not be run (${error.code})`));
    this.child.on("exit", (code, signal) => this.fail(`stopped (${signal ?? `exit code ${code}`})`));
    this.child.on("message", (report: Report) => {
      if (this.isOver) return;
      this.lastHeard = performance.now();
      if ("notice" in report) listener.onNotice?.(report.notice);
      else if ("progress" in report) listener.onProgress?.(report.progress ?? undefined);
      else this.waiting.get(report.id)?.(report.result);
    });
  }

  tell(call: Call): void {
    // A failed write is followed by the exit, which has the better reason.
    if (this.child.connected) this.child.send(call, () => {});
  }

  /** Undefined if the worker ends first. */
  async ask<Result>(call: Call): Promise<Result | undefined> {
    if (this.isOver) return undefined;
    const id = ++this.lastId;
    const answer = new Promise((resolve) => this.waiting.set(id, resolve));
    this.tell({ ...call, id });
    const watchdog = UNHURRIED.includes(call.method) ? undefined : this.watch();
    const result = await answer;
    clearInterval(watchdog);
    this.waiting.delete(id);
    return result as Result | undefined;
  }

  end(): void {
    this.isOver = true;
    this.child.kill("SIGKILL");
    for (const resolve of this.waiting.values()) resolve(undefined);
  }

  private watch(): NodeJS.Timeout {
    let heard = this.lastHeard;
    return setInterval(() => {
      if (heard === this.lastHeard) this.fail(`gave no answer in ${SILENCE_MS / 1000} s`);
      heard = this.lastHeard;
    }, SILENCE_MS);
  }

  private fail(reason: string): void {
    if (this.isOver) return;
    this.end();
    this.onFault(reason);
  }
}

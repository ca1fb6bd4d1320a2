import { stat } from "node:fs/promises";
import pLimit from "p-limit";
import { DEFAULT_CONTEXT, prepareLoad, type LoadedModel, type LoadRequest } from "./loaded-model.ts";

const IDLE_MS = 15 * 60_000;

/** Keeps one model in memory for all clients. It reloads after a lost device, and frees the memory when idle. */
export class ModelHost {
  private current?: { key: string; model: LoadedModel };
  private readonly jobs = new Set<Promise<unknown>>();
  /** Held while the model changes, so that clients who start together cause one load. */
  private readonly gate = pLimit(1);
  private readonly idle: NodeJS.Timeout;

  constructor(idleMs: number = IDLE_MS) {
    this.idle = setTimeout(
      () => void this.gate(() => (this.jobs.size > 0 ? undefined : this.unload())),
      idleMs,
    ).unref();
  }

  /** Runs `job` on the model. A load that has begun goes on after a cancel, since the next keystroke will want it. */
  async use<T>(
    request: LoadRequest,
    signal: AbortSignal,
    onProgress: (fraction: number) => void,
    job: (model: LoadedModel) => Promise<T>,
  ): Promise<T> {
    const { running } = await this.gate(async () => {
      signal.throwIfAborted();
      const running = job(await this.ready(request, signal, onProgress));
      this.jobs.add(running);
      return { running };
    });
    try {
      return await running;
    } finally {
      this.jobs.delete(running);
      this.idle.refresh();
    }
  }

  private async ready(
    request: LoadRequest,
    signal: AbortSignal,
    onProgress: (fraction: number) => void,
  ): Promise<LoadedModel> {
    const { size, mtimeMs } = await stat(request.path);
    const key = JSON.stringify([
      request.path,
      size,
      mtimeMs,
      request.hardware.device,
      request.context ?? DEFAULT_CONTEXT,
    ]);
    if (this.current?.key === key && !this.current.model.device.failure) return this.current.model;

    // A request that is mistaken, or cancelled while others finish, must not cost them their model.
    const load = await prepareLoad(request);
    await Promise.allSettled(this.jobs);
    if (this.current) signal.throwIfAborted();
    await this.unload();
    onProgress(0);
    this.current = { key, model: await load(onProgress) };
    console.log(`Loaded ${request.name} on the ${request.hardware.device}`);
    return this.current.model;
  }

  private async unload(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.model.device.dispose();
  }
}

import { once } from "node:events";
import { stat } from "node:fs/promises";
import pLimit from "p-limit";
import { Scheduler } from "../decode/scheduler.ts";
import { prepareLoad, type LoadedModel, type LoadRequest, type PreparedLoad } from "./loaded-model.ts";
import { usableBytes } from "./memory-plan.ts";
import { Resident, type Identity } from "./resident.ts";

const IDLE_MS = 15 * 60_000;
/** One for each role. */
const MOST_MODELS = 3;

/**
 * Keeps models in memory for all clients: one for each role where they fit together, and otherwise the most recently
 * used. It reloads after a lost device, and frees each model when that is idle.
 */
export class ModelHost {
  /** From the least recently used. */
  private readonly residents = new Set<Resident>();
  /** Held while memory is given out or taken back, and never while a model loads or a job runs. */
  private readonly gate = pLimit(1);
  /** One for all models, since they share the processor: a completion waits for one step of a chat at most. */
  private readonly scheduler = new Scheduler();

  constructor(private readonly idleMs: number = IDLE_MS) {}

  /** Runs `job` on the model. A load that has begun goes on after a cancel, since the next keystroke will want it. */
  async use<T>(
    request: LoadRequest,
    signal: AbortSignal,
    onProgress: (fraction: number) => void,
    job: (model: LoadedModel) => Promise<T>,
  ): Promise<T> {
    const { size, mtimeMs } = await stat(request.path);
    const version = JSON.stringify([size, mtimeMs]);
    const key = JSON.stringify([request.path, version, request.hardware.device, request.context]);
    const find = (): Resident | undefined => this.residents.values().find((it) => it.serves(key, request.short));
    let prepared: PreparedLoad | undefined;
    for (;;) {
      signal.throwIfAborted();
      const resident = find();
      if (resident) {
        this.residents.delete(resident);
        this.residents.add(resident);
        return resident.run(job);
      }
      const busy = await this.gate(async () => {
        if (find()) return [];
        // A request that is mistaken, or cancelled while others finish, must not cost them their model.
        const { plan, load } = (prepared ??= await prepareLoad(request, this.scheduler));
        const identity = { ...request, key, version, bytes: plan.bytes };
        const leaving = this.inTheWay(identity, request.hardware);
        if (leaving.length > 0) signal.throwIfAborted();
        if (leaving.some(({ isBusy }) => isBusy)) return leaving;
        await this.evict(leaving);
        onProgress(0);
        return { running: this.admit(identity, load(onProgress)).run(job) };
      });
      if ("running" in busy) return busy.running;
      await whenFree(busy, signal);
    }
  }

  /** Resolves once every conversation is on disk. */
  async save(): Promise<void> {
    await this.gate(() => Promise.all(this.residents.values().map((it) => it.save())));
  }

  /** Resolves once no model will save more of `conversation`. */
  async forget(conversation: string): Promise<void> {
    await this.gate(() => Promise.all(this.residents.values().map((it) => it.forget(conversation))));
  }

  /** Runs `action` at a time when the file at `path` is not loaded, once its jobs have ended. */
  async without(path: string, signal: AbortSignal, action: () => Promise<void>): Promise<void> {
    for (;;) {
      const busy = await this.gate(async () => {
        signal.throwIfAborted();
        const leaving = [...this.residents].filter((it) => it.identity.path === path);
        if (leaving.some(({ isBusy }) => isBusy)) return leaving;
        await this.evict(leaving);
        await action();
      });
      if (!busy) return;
      await whenFree(busy, signal);
    }
  }

  /** What has to go for a model to fit: the useless, then the idle, and only then those at work. */
  private inTheWay({ path, version, key, bytes }: Identity, hardware: LoadRequest["hardware"]): Resident[] {
    const isUseless = (it: Resident): boolean =>
      it.hasFailed || it.identity.key === key || (it.identity.path === path && it.identity.version !== version);
    const leaving = [...this.residents].filter((it) => isUseless(it) && !it.isBusy);
    const staying = [...this.residents].filter((it) => !leaving.includes(it));
    staying.sort((a, b) => Number(a.isBusy) - Number(b.isBusy));
    const fits = (): boolean =>
      staying.length < MOST_MODELS &&
      staying.reduce((sum, it) => sum + it.identity.bytes, bytes) <= usableBytes(hardware);
    while (staying.length > 0 && !fits()) leaving.push(staying.shift()!);
    return leaving;
  }

  private admit(identity: Identity, loading: Promise<LoadedModel>): Resident {
    const onIdle = (): void => void this.gate(() => this.evict(resident.isBusy ? [] : [resident]));
    const resident = new Resident(identity, loading, this.idleMs, onIdle);
    this.residents.add(resident);
    return resident;
  }

  private async evict(leaving: Resident[]): Promise<void> {
    // All at once, so that none takes a job while another is being freed.
    await Promise.all(leaving.filter((it) => this.residents.delete(it)).map((it) => it.dispose()));
  }
}

async function whenFree(residents: Resident[], signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await Promise.race([Promise.all(residents.map((it) => it.jobsEnded())), once(signal, "abort")]);
}

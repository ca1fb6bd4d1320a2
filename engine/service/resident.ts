import type { LoadedModel } from "./loaded-model.ts";

export interface Identity {
  name: string;
  path: string;
  /** Changes when the file does. */
  version: string;
  /** Requests with the same key can share a loaded model. */
  key: string;
  /** Whether it was planned for completions alone. */
  short?: boolean;
  /** The memory that is set aside for it. */
  bytes: number;
}

/** A model that is in memory or on its way there, and the jobs that keep it there. */
export class Resident {
  private model?: LoadedModel;
  private loadFailed: boolean = false;
  private readonly jobs = new Set<Promise<unknown>>();
  private readonly idle: NodeJS.Timeout;

  constructor(
    readonly identity: Identity,
    private readonly loading: Promise<LoadedModel>,
    idleMs: number,
    onIdle: () => void,
  ) {
    this.idle = setTimeout(onIdle, idleMs).unref();
    loading.then(
      (model) => {
        this.model = model;
        console.log(`Loaded ${identity.name} on the ${model.kind}`);
      },
      () => (this.loadFailed = true),
    );
  }

  get isBusy(): boolean {
    return this.jobs.size > 0;
  }

  get hasFailed(): boolean {
    return this.loadFailed || this.model?.device.failure !== undefined;
  }

  serves(key: string, short: boolean = false): boolean {
    return this.identity.key === key && (short || !this.identity.short) && !this.hasFailed;
  }

  run<T>(job: (model: LoadedModel) => Promise<T>): Promise<T> {
    const running = this.loading.then(job).finally(() => {
      this.jobs.delete(running);
      this.idle.refresh();
    });
    this.jobs.add(running);
    return running;
  }

  async jobsEnded(): Promise<void> {
    await Promise.allSettled(this.jobs);
  }

  async save(): Promise<void> {
    await this.model?.decoder.flush();
  }

  async forget(conversation: string): Promise<void> {
    await this.model?.decoder.forget(conversation);
  }

  async dispose(): Promise<void> {
    clearTimeout(this.idle);
    if (!this.model) return;
    await this.model.dispose();
    console.log(`Freed ${this.identity.name}`);
  }
}

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { DevicePreference, ModelChoice, Progress } from "../../engine/service/protocol.ts";
import { galerneHome } from "../providers/engine-address.ts";
import { EngineProcess } from "../providers/engine-process.ts";
import { LocalEngine } from "../providers/local-engine.ts";
import { describeProgress } from "../providers/progress.ts";

export interface CommonOptions {
  model?: string;
  device: DevicePreference;
  workspace: string;
  context?: number;
  json?: boolean;
}

/** What every command works with. */
export class Session implements Disposable {
  readonly engine: LocalEngine;
  private showsProgress: boolean = false;

  constructor(
    readonly runtime: string,
    readonly options: CommonOptions,
  ) {
    this.engine = new LocalEngine(new EngineProcess(runtime, galerneHome()), (progress) => this.show(progress));
  }

  /** The model that was named, installed first if need be, or else the best installed one. */
  async choice(): Promise<ModelChoice> {
    const { model, device, context } = this.options;
    if (model !== undefined) return { model: (await this.install(model)).model, device, context };

    const { defaultModel, recommended } = await this.engine.survey(device);
    if (defaultModel === undefined) throw new Error(`No model is installed. Run: galerne pull ${recommended}`);
    return { model: defaultModel, device, context };
  }

  async install(name: string): Promise<{ model: string; path: string }> {
    const isListed = async (): Promise<boolean> =>
      (await this.engine.survey("cpu")).models.some((it) => it.name === name);
    const isPath = /^\.|\.gguf$/i.test(name) || (existsSync(name) && !(await isListed()));
    const model = isPath ? resolve(name) : name;
    return { model, ...(await this.engine.pull(model, process.env)) };
  }

  /** Prints a command's result, for programs or for people. */
  print(json: object, text: string): void {
    console.log(this.options.json ? JSON.stringify(json) : text);
  }

  /** Writes to the terminal as a result arrives. */
  stream(text: string): void {
    this.show(undefined);
    if (!this.options.json) process.stdout.write(text);
  }

  [Symbol.dispose](): void {
    this.show(undefined);
    this.engine.dispose();
  }

  private show(progress: Progress | undefined): void {
    if (!process.stderr.isTTY || (!progress && !this.showsProgress)) return;
    this.showsProgress = progress !== undefined;
    process.stderr.write(`\r\x1b[K${progress ? describeProgress(progress) : ""}`);
  }
}

import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { explain } from "../../engine/explain.ts";
import type { DevicePreference, ModelChoice, Progress, Role, Survey } from "../../engine/service/protocol.ts";
import { galerneHome } from "../providers/engine-address.ts";
import { EngineProcess } from "../providers/engine-process.ts";
import { LocalEngine } from "../providers/local-engine.ts";
import { describeProgress } from "../providers/progress.ts";
import type { ChatProvider, Provider } from "../providers/provider.ts";
import { licenceWarning, localChoice } from "../providers/roles.ts";
import { openServer } from "../providers/server-access.ts";
import type { Server } from "../providers/servers/server.ts";
import { DiskWorkspace } from "../workspace/disk/disk-workspace.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { serverChoice, type ServerOptions } from "./server-options.ts";

export interface CommonOptions extends ServerOptions {
  device: DevicePreference;
  workspace: string;
  context?: number;
  json?: boolean;
}

/** What every command works with. */
export class Session implements Disposable {
  readonly workspace: Workspace;
  private readonly local: LocalEngine;
  private surveyed?: Promise<Survey>;
  private showsProgress: boolean = false;

  static async open(runtime: string, options: CommonOptions): Promise<Session> {
    const choice = serverChoice(options);
    // Not OPENAI_API_KEY or the like, which would go to whatever server is named.
    const [key, { context }] = [process.env.GALERNE_API_KEY, options];
    return new Session(runtime, options, choice && (await openServer({ ...choice, key, context })));
  }

  /** With a `server`, the engine is never started. */
  private constructor(
    readonly runtime: string,
    readonly options: CommonOptions,
    readonly server?: Server,
  ) {
    this.workspace = new DiskWorkspace([options.workspace]);
    this.local = new LocalEngine(new EngineProcess(runtime, galerneHome()), (progress) => this.show(progress));
  }

  get engine(): LocalEngine {
    if (this.server) throw new Error("This command is only for models on this machine. Leave out the server.");
    return this.local;
  }

  /** The workspace's folder, with every link followed. */
  realRoot(): Promise<string> {
    return realpath(this.options.workspace).catch((error: unknown) => {
      throw explain(`Cannot open the workspace ${resolve(this.options.workspace)}`, error);
    });
  }

  /** As things stood when the command began. */
  survey(): Promise<Survey> {
    return (this.surveyed ??= this.engine.survey(this.options.device));
  }

  /** The server if there is one, and otherwise the model that `choice` gives. */
  async provider(role: Role | "any"): Promise<Provider & ChatProvider> {
    return this.server ?? this.engine.provider(await this.choice(role));
  }

  /** The model that was named, installed first if need be, or else the best installed one. */
  async choice(role: Role | "any"): Promise<ModelChoice> {
    const { model: name, device, context } = this.options;
    const model = name === undefined ? undefined : (await this.install(name)).model;
    const [survey, filled] = [await this.survey(), role === "any" ? "completion" : role];
    const choice = localChoice(filled, { [filled]: model }, survey, device);
    if (choice) return { ...choice, context, short: choice.short && role !== "any" };
    const what = filled === "completion" ? "model" : `model for ${filled}`;
    throw new Error(`No ${what} is installed. Run: galerne pull ${survey.recommended[filled]}`);
  }

  async install(name: string): Promise<{ model: string; path: string }> {
    const model = await this.resolve(name);
    const warning = await licenceWarning(model, await this.survey(), this.engine);
    if (warning) console.error(warning);
    return { model, ...(await this.engine.pull({ model, device: this.options.device }, process.env)) };
  }

  /** Makes a relative path absolute. */
  async resolve(name: string): Promise<string> {
    if (/^\w{2,}:/.test(name) || (await this.survey()).models.some((it) => it.name === name)) return name;
    return /^\.|\.gguf$/i.test(name) || existsSync(name) ? resolve(name) : name;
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
    this.local.dispose();
    this.server?.dispose();
  }

  private show(progress: Progress | undefined): void {
    if (!process.stderr.isTTY || (!progress && !this.showsProgress)) return;
    this.showsProgress = progress !== undefined;
    process.stderr.write(`\r\x1b[K${progress ? describeProgress(progress) : ""}`);
  }
}

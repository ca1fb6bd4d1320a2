import * as vscode from "vscode";
import type { MemoryPlan, ModelChoice, Survey } from "../../../engine/service/protocol.ts";
import type { LocalEngine } from "../../providers/local-engine.ts";
import { shortName } from "../../providers/progress.ts";
import type { ChatProvider, Provider } from "../../providers/provider.ts";
import { licenceWarning } from "../../providers/roles.ts";
import { networkEnvironment } from "../settings.ts";
import { cancellably } from "./notices.ts";

/** A model that failed to load is not tried again on each keystroke. */
const RETRY_MS = 30_000;

/** A role's model on this machine. Nothing is fetched or loaded until it is needed. */
export class LocalModel {
  readonly kind = "local";
  /** What loading it will take, once that is known. */
  plan?: MemoryPlan;
  private installed?: Promise<unknown>;
  private loaded?: Promise<Provider & ChatProvider>;
  private hasFailed: boolean = false;
  private readonly lifetime = new AbortController();

  /** Only a model that the user named, `isNamed`, is ever fetched. */
  constructor(
    readonly choice: ModelChoice,
    readonly isNamed: boolean,
    readonly survey: Survey,
    private readonly services: { engine: LocalEngine; log: vscode.LogOutputChannel },
    private readonly onPlanned: () => void,
  ) {}

  get name(): string {
    return this.choice.model;
  }

  /** Equal for models that one can stand in for. */
  get key(): string {
    return JSON.stringify([this.choice, this.isNamed, this.survey.device]);
  }

  /** Learns what the status item shows. */
  async inspect(): Promise<void> {
    this.plan = await this.services.engine.plan(this.choice);
    this.onPlanned();
  }

  /** After a failure, a user who asks gets another try at once. Typing never starts a second download. */
  ready(isTyping: boolean = false): Promise<Provider & ChatProvider> {
    if (this.hasFailed && !isTyping) this.installed = this.loaded = undefined;
    if (this.loaded) return this.loaded;
    this.hasFailed = false;
    this.installed ??= this.isNamed ? this.fetch() : Promise.resolve();
    this.loaded = this.installed.then(async () => {
      const { context, format } = await this.services.engine.load(this.choice);
      this.services.log.info(`Loaded ${this.name} with ${context} tokens of context and the ${format} prompt format.`);
      return this.services.engine.provider(this.choice);
    });
    this.loaded.catch(() => {
      this.hasFailed = true;
      setTimeout(() => this.hasFailed && (this.loaded = undefined), RETRY_MS);
    });
    return this.loaded;
  }

  dispose(): void {
    this.lifetime.abort();
  }

  private async fetch(): Promise<void> {
    if (!(await acceptsLicence(this.name, this.survey, this.services.engine))) {
      throw new Error(`${this.name} was not downloaded, because of its licence. Choose another model.`);
    }
    await this.services.engine.pull(this.choice, networkEnvironment(), this.lifetime.signal);
  }
}

/** Downloads or converts a model at the user's request. Gives false if they thought better of it. */
export async function install(model: string, survey: Survey, engine: LocalEngine): Promise<boolean> {
  if (!(await acceptsLicence(model, survey, engine))) return false;
  const isDone = await cancellably(`Galerne is getting ${shortName(model)}`, async (signal) => {
    await engine.pull({ model, device: survey.device }, networkEnvironment(), signal);
    await engine.verify(model);
    return true;
  });
  return isDone ?? false;
}

async function acceptsLicence(model: string, survey: Survey, engine: LocalEngine): Promise<boolean> {
  const detail = await licenceWarning(model, survey, engine);
  if (detail === undefined) return true;
  const question = "Download a model with a restrictive licence?";
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Download")) !== undefined;
}

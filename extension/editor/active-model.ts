import * as vscode from "vscode";
import type { Generation, ModelChoice, Output, Survey } from "../../engine/service/protocol.ts";
import type { LocalEngine } from "../providers/local-engine.ts";
import { shortName } from "../providers/progress.ts";
import type { Provider, Request } from "../providers/provider.ts";
import { downloadEnvironment, readSettings } from "./settings.ts";

/** A model that failed to load is not tried again on each keystroke. */
const RETRY_MS = 30_000;

export interface ModelState {
  survey?: Survey;
  choice?: ModelChoice;
  /** Whether the settings name the model. Otherwise it is the best of those installed. */
  isNamed?: boolean;
  /** The last failure, until something succeeds. */
  error?: string;
}

/** The model that this window completes with: which it is, getting it ready, and telling the user when that fails. */
export class ActiveModel implements Provider {
  state: ModelState = {};
  private refreshed: Promise<void> = Promise.resolve();
  private installed?: Promise<unknown>;
  private preparation?: { provider: Promise<Provider>; cancel: AbortController };
  private readonly announced = new Set<string>();

  constructor(
    private readonly engine: LocalEngine,
    private readonly log: vscode.LogOutputChannel,
    private readonly onChange: (state: ModelState) => void,
  ) {}

  get isMissing(): boolean {
    return this.state.choice === undefined;
  }

  /** Reads the settings and the store again. Nothing is loaded until a completion needs it. */
  refresh(): Promise<void> {
    return (this.refreshed = this.refreshed.then(async () => {
      this.preparation?.cancel.abort();
      this.installed = this.preparation = undefined;
      try {
        const { model: named, device } = readSettings();
        const survey = await this.engine.survey(device);
        const model = named ?? survey.defaultModel;
        this.log.info(`Model: ${model ?? "none"}. Device: ${survey.device}, because ${survey.reason}.`);
        this.update({
          survey,
          choice: model === undefined ? undefined : { model, device },
          isNamed: named !== undefined,
        });
      } catch (error) {
        this.state = {};
        this.fail(error);
      }
    }));
  }

  /** Whether there is a model to complete with, once the settings have been read. */
  async exists(): Promise<boolean> {
    await this.refreshed;
    return !this.isMissing;
  }

  /** Gets the model ready on first use, and reports what fails. */
  async generate(request: Request, onOutput: (output: Output) => void, signal?: AbortSignal): Promise<Generation> {
    if (!(await this.exists())) throw new Error("There is no model.");
    try {
      const generation = await (await this.prepared(this.state.choice!)).generate(request, onOutput, signal);
      if (this.state.error) this.update({ ...this.state, error: undefined });
      return generation;
    } catch (error) {
      if ((error as Error).name !== "AbortError") this.fail(error);
      throw error;
    }
  }

  /** Downloads or converts a model at the user's request, and gives whether that worked. */
  async install(model: string): Promise<boolean> {
    const title = `Galerne is getting ${shortName(model)}`;
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, async (_, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      try {
        await this.engine.pull(model, downloadEnvironment(), cancel.signal);
        await this.engine.verify(model);
        return true;
      } catch (error) {
        if (!cancel.signal.aborted) void this.announce((error as Error).message);
        return false;
      }
    });
  }

  private prepared(choice: ModelChoice): Promise<Provider> {
    if (this.preparation) return this.preparation.provider;
    const cancel = new AbortController();
    // Only a model that the user named is fetched, and only once for each time that they choose it.
    this.installed ??= this.state.isNamed
      ? this.engine.pull(choice.model, downloadEnvironment(), cancel.signal)
      : Promise.resolve();
    const provider = this.installed.then(async () => {
      const { context, format } = await this.engine.load(choice);
      this.log.info(`Loaded ${choice.model} with ${context} tokens of context and the ${format} prompt format.`);
      return this.engine.provider(choice);
    });
    this.preparation = { provider, cancel };
    provider.catch(() => setTimeout(() => cancel.signal.aborted || (this.preparation = undefined), RETRY_MS));
    return provider;
  }

  private fail(error: unknown): void {
    const { message } = error as Error;
    this.update({ ...this.state, error: message });
    // The status item goes on showing it, so once is enough.
    if (!this.announced.has(message)) void this.announce(message);
  }

  private async announce(message: string): Promise<void> {
    this.announced.add(message);
    this.log.error(message);
    // Notifications turn [text](command:…) into a link, and a message can quote a model file.
    const choice = await vscode.window.showErrorMessage(`Galerne: ${message.replaceAll("](", "] (")}`, "Choose Model");
    if (choice) await vscode.commands.executeCommand("galerne.chooseModel");
  }

  private update(state: ModelState): void {
    this.onChange((this.state = state));
  }
}

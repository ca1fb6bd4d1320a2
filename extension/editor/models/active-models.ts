import type * as vscode from "vscode";
import { ROLES, type Role, type Survey } from "../../../engine/service/protocol.ts";
import type { LocalEngine } from "../../providers/local-engine.ts";
import type { ChatProvider, Provider } from "../../providers/provider.ts";
import { localChoice } from "../../providers/roles.ts";
import { isKeyRefused } from "../../providers/server-access.ts";
import { isServerName, parseServerName } from "../../providers/server-name.ts";
import { readSettings, type Settings } from "../settings.ts";
import { LocalModel } from "./local-model.ts";
import { rolesOf } from "./model-roles.ts";
import { announce } from "./notices.ts";
import type { ServerKeys } from "./server-keys.ts";
import { ServerModel } from "./server-model.ts";

export type RoleModel = LocalModel | ServerModel;

const USES: Record<Role, string> = { completion: "completion", chat: "chat and refactors", agent: "the agent" };

export interface ModelState {
  /** Missing while no role has needed the engine, and if that cannot start. */
  survey?: Survey;
  /** Roles with the same model have the same object, which stays until their choice changes. */
  models: Partial<Record<Role, RoleModel>>;
  /** The last failure, until something succeeds. */
  error?: string;
}

/** The model that fills each role in this window, and telling the user when one fails. */
export class ActiveModels implements vscode.Disposable {
  state: ModelState = { models: {} };
  private refreshed: Promise<void> = Promise.resolve();
  private readonly announced = new Set<string>();

  constructor(
    readonly engine: LocalEngine,
    readonly keys: ServerKeys,
    readonly log: vscode.LogOutputChannel,
    private readonly onChange: (state: ModelState) => void,
  ) {}

  /** Reads the settings and the store again. While a server completes, the engine starts only `withEngine`. */
  refresh(options: { withEngine?: boolean; withNewKeys?: boolean } = {}): Promise<void> {
    return (this.refreshed = this.refreshed.then(async () => {
      const settings = readSettings();
      const errors: Error[] = [];
      const needsEngine = options.withEngine || this.state.survey || !isServerName(settings.named.completion ?? "");
      const note = (error: unknown): undefined => void errors.push(error as Error);
      const survey = needsEngine ? await this.engine.survey(settings.device).catch(note) : undefined;

      const before = new Set(Object.values(this.state.models));
      // After a failure, everything gets another try.
      const known = [...before].filter(({ kind }) => !this.state.error && !(options.withNewKeys && kind === "server"));
      const models: ModelState["models"] = {};
      for (const role of ROLES) {
        try {
          const model = await this.modelFor(role, settings, survey);
          if (model) models[role] = [...known, ...Object.values(models)].find(({ key }) => key === model.key) ?? model;
        } catch (error) {
          note(error);
        }
      }
      const after = new Set(Object.values(models));
      for (const model of before) if (!after.has(model)) model.dispose();

      const names = ROLES.map((role) => `${role}: ${models[role]?.name ?? "none"}`).join(", ");
      this.log.info(`Models for ${names}.${survey ? ` Device: ${survey.device}, because ${survey.reason}.` : ""}`);
      this.update({ survey, models });
      for (const error of errors) this.fail(error);
      // A failure here comes again when the model is needed, and is reported then.
      for (const model of after) model.inspect().catch(() => {});
    }));
  }

  /** The model of `role`, once the settings have been read. */
  async modelOf(role: Role): Promise<RoleModel | undefined> {
    await this.refreshed;
    if (role !== "completion" && !this.state.models[role]) await this.refresh({ withEngine: true });
    return this.state.models[role];
  }

  /** It follows the settings, and gets the model ready on first use. Only a failed completion is announced here. */
  provider(role: Role): Provider & ChatProvider {
    return {
      generate: (request, onOutput, signal) =>
        this.use(role, !request.ahead, (provider) => provider.generate(request, onOutput, signal)),
      chat: (request, onPart, signal) => this.use(role, true, (provider) => provider.chat(request, onPart, signal)),
      contextSize: () => this.use(role, true, (provider) => provider.contextSize()),
      countTokens: (text) => this.use(role, false, (provider) => provider.countTokens(text)),
    };
  }

  dispose(): void {
    for (const model of Object.values(this.state.models)) model.dispose();
  }

  private async modelFor(role: Role, { named, device }: Settings, survey?: Survey): Promise<RoleModel | undefined> {
    const [name, onChange] = [named[role] ?? "", (): void => this.update(this.state)];
    if (isServerName(name)) return new ServerModel(parseServerName(name), this.keys, onChange);
    const choice = survey && localChoice(role, named, survey, device);
    if (!choice) return undefined;
    // A base model that was got for completion must not pass for a chat model. A file that is bad says so when used.
    const isLent = role !== "completion" && name === "";
    const roles = isLent ? await rolesOf(choice.model, survey, this.engine).catch(() => undefined) : undefined;
    if (roles?.includes(role) === false) return undefined;
    return new LocalModel(choice, Object.values(named).includes(choice.model), survey, this, onChange);
  }

  /** Work that nobody awaits neither raises the warning nor clears it. */
  private async use<T>(
    role: Role,
    isAwaited: boolean,
    ask: (provider: Provider & ChatProvider) => Promise<T>,
  ): Promise<T> {
    const model = await this.modelOf(role);
    if (!model) throw new Error(`There is no model for ${USES[role]}. Run "Galerne: Choose Model".`);
    const isTyping = role === "completion";
    let provider: (Provider & ChatProvider) | undefined;
    try {
      provider = await model.ready(isTyping);
      const result = await ask(provider);
      if (isAwaited && this.state.error) this.update({ ...this.state, error: undefined });
      return result;
    } catch (error) {
      // A request that is too long, say, leaves the model as usable as it was.
      const isModelsFault = isTyping || !provider || isKeyRefused(error as Error);
      if (isAwaited && isModelsFault && (error as Error).name !== "AbortError") this.fail(error as Error, !isTyping);
      throw error;
    }
  }

  private fail(error: Error, isShownByCaller: boolean = false): void {
    // The status item goes on showing it, so once is enough.
    if (!isShownByCaller && !this.state.error && !this.announced.has(error.message)) void announce(error, this.log);
    else if (this.state.error !== error.message) this.log.error(error.message);
    this.announced.add(error.message);
    this.update({ ...this.state, error: error.message });
  }

  private update(state: ModelState): void {
    this.onChange((this.state = state));
  }
}

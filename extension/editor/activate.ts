import * as vscode from "vscode";
import { Power } from "../completion/power.ts";
import { galerneHome } from "../providers/engine-address.ts";
import { EngineProcess } from "../providers/engine-process.ts";
import { LocalEngine } from "../providers/local-engine.ts";
import { ChatView } from "./chat/chat-view.ts";
import { ContextMirror } from "./context-mirror.ts";
import { DOCUMENTS } from "./documents.ts";
import { Explainer } from "./explainer.ts";
import { InlineProvider } from "./inline-provider.ts";
import { LanguageModels } from "./language-models/language-models.ts";
import { RunningReplies } from "./language-models/running-replies.ts";
import { showMenu } from "./menu.ts";
import { ActiveModels } from "./models/active-models.ts";
import { chooseModel, removeModel } from "./models/choose-model.ts";
import { connectToServer, setKey } from "./models/connect.ts";
import { offerFirstModels } from "./models/first-run.ts";
import { announce } from "./models/notices.ts";
import { ServerKeys } from "./models/server-keys.ts";
import { watchStore } from "./models/store-watcher.ts";
import { Refactors } from "./refactor/refactors.ts";
import { affectsModels } from "./settings.ts";
import { StatusItem } from "./status-item.ts";
import { Switches } from "./switches.ts";
import { EditorWorkspace } from "./workspace/editor-workspace.ts";
import { Reviews } from "./workspace/reviews.ts";

export function activate(extension: vscode.ExtensionContext): object | undefined {
  const runtime = extension.asAbsolutePath("dist");
  const log = vscode.window.createOutputChannel("Galerne", { log: true });
  const status = new StatusItem();
  const engine = new LocalEngine(new EngineProcess(runtime, galerneHome()), (progress) => {
    status.show({ progress });
    chat.show({ progress });
  });
  const keys = new ServerKeys(extension.secrets);
  const replies = new RunningReplies();
  const languageModels = new LanguageModels(engine, replies, log);
  const models = new ActiveModels(engine, keys, log, (state) => {
    status.show({ state });
    chat.show({ state });
    languageModels.follow(state);
  });
  const power = new Power((isOnBattery) => status.show({ isOnBattery }));
  const switches = new Switches((pause) => status.show({ pause }));
  const explainer = new Explainer(log);
  const mirror = new ContextMirror(runtime, {
    onProgress: (indexing) => status.show({ indexing }),
    onNotice: (notice) => log.warn(notice),
  });
  const inline = new InlineProvider(models, mirror, switches, explainer, power);
  const workspace = new EditorWorkspace();
  const reviews = new Reviews(workspace);
  const chat = new ChatView(extension, { models, mirror, workspace, review: reviews.review });
  const report = (error: Error): void => void announce(error, log);

  const commands: Record<string, () => unknown> = {
    chooseModel: () => chooseModel(models).catch(report),
    connectToServer: () => connectToServer(models).catch(report),
    removeModel: () => removeModel(models).catch(report),
    setKey: () => setKey(models),
    forgetKey: () => keys.forget(),
    explainLastCompletion: () => explainer.show(),
    showLog: () => log.show(),
    showMenu: () => showMenu(models, switches),
    snooze: () => switches.toggleSnooze(),
    stopReplies: () => replies.stop(),
    toggleLanguage: () => switches.toggleLanguage(),
  };
  extension.subscriptions.push(
    ...[chat, reviews, inline, mirror, explainer, switches, replies, models, engine, status, log],
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`galerne.${name}`, run)),
    new Refactors(models, mirror, workspace, reviews.review),
    vscode.languages.registerInlineCompletionItemProvider(DOCUMENTS, inline),
    vscode.lm.registerLanguageModelChatProvider("galerne", languageModels),
    watchStore(engine.process.home, () => void models.refresh()),
    vscode.workspace.onDidChangeConfiguration((change) => affectsModels(change) && models.refresh()),
    keys.onDidChange(() => models.refresh({ withNewKeys: true })),
    // Another tool may have installed or removed a model meanwhile.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      const { completion } = models.state.models;
      const isAutomatic = completion?.kind === "local" && !completion.isNamed;
      if (focused && (!completion || (models.state.error && isAutomatic))) void models.refresh();
    }),
  );
  models
    .refresh()
    .then(() => offerFirstModels(models, extension.globalState))
    .catch(report);
  // Other extensions get nothing: the suite in the extension host does.
  return extension.extensionMode === vscode.ExtensionMode.Test ? { workspace, review: reviews.review } : undefined;
}

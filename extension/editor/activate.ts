import * as vscode from "vscode";
import { galerneHome } from "../providers/engine-address.ts";
import { EngineProcess } from "../providers/engine-process.ts";
import { LocalEngine } from "../providers/local-engine.ts";
import { ActiveModel } from "./active-model.ts";
import { chooseModel } from "./choose-model.ts";
import { ContextMirror } from "./context-mirror.ts";
import { DOCUMENTS } from "./documents.ts";
import { Explainer } from "./explainer.ts";
import { offerFirstModel } from "./first-run.ts";
import { InlineProvider } from "./inline-provider.ts";
import { showMenu } from "./menu.ts";
import { StatusItem } from "./status-item.ts";
import { Switches } from "./switches.ts";

export function activate(extension: vscode.ExtensionContext): void {
  const runtime = extension.asAbsolutePath("dist");
  const log = vscode.window.createOutputChannel("Galerne", { log: true });
  const status = new StatusItem();
  const engine = new LocalEngine(new EngineProcess(runtime, galerneHome()), (it) => status.showProgress(it));
  const model = new ActiveModel(engine, log, (state) => status.showState(state));
  const switches = new Switches((reason) => status.showPause(reason));
  const explainer = new Explainer(log);
  const mirror = new ContextMirror(runtime, {
    onProgress: (progress) => status.showIndexing(progress),
    onNotice: (notice) => log.warn(notice),
  });
  const inline = new InlineProvider(model, mirror, switches, explainer);

  const commands: Record<string, () => unknown> = {
    chooseModel: () => chooseModel(model),
    explainLastCompletion: () => explainer.show(),
    showLog: () => log.show(),
    showMenu: () => showMenu(model, switches),
    snooze: () => switches.toggleSnooze(),
    toggleLanguage: () => switches.toggleLanguage(),
  };
  extension.subscriptions.push(
    ...[inline, mirror, explainer, switches, engine, status, log],
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`galerne.${name}`, run)),
    vscode.languages.registerInlineCompletionItemProvider(DOCUMENTS, inline),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (["galerne.model", "galerne.device"].some((name) => change.affectsConfiguration(name))) void model.refresh();
    }),
    // Another window or a terminal may have installed or removed a model meanwhile.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && (model.isMissing || (model.state.error && !model.state.isNamed))) void model.refresh();
    }),
  );
  void model.refresh().then(() => offerFirstModel(model, extension.globalState));
}

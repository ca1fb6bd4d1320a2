import * as vscode from "vscode";
import { galerneHome } from "../providers/engine-address.ts";
import { EngineProcess } from "../providers/engine-process.ts";
import { LocalEngine } from "../providers/local-engine.ts";
import { ActiveModel } from "./active-model.ts";
import { chooseModel } from "./choose-model.ts";
import { offerFirstModel } from "./first-run.ts";
import { InlineProvider } from "./inline-provider.ts";
import { StatusItem } from "./status-item.ts";

const DOCUMENTS = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({ scheme }));

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Galerne", { log: true });
  const status = new StatusItem();
  const engineProcess = new EngineProcess(context.asAbsolutePath("dist"), galerneHome());
  const engine = new LocalEngine(engineProcess, (progress) => status.showProgress(progress));
  const model = new ActiveModel(engine, log, (state) => status.showState(state));

  context.subscriptions.push(
    log,
    status,
    engine,
    vscode.languages.registerInlineCompletionItemProvider(DOCUMENTS, new InlineProvider(model, log)),
    vscode.commands.registerCommand("galerne.chooseModel", () => chooseModel(model)),
    vscode.commands.registerCommand("galerne.showLog", () => log.show()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("galerne") && model.refresh()),
    // Another window or a terminal may have installed a model meanwhile.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && model.isMissing && model.refresh()),
  );
  void model.refresh().then(() => offerFirstModel(model, context.globalState));
}

import { hostname } from "node:os";
import * as vscode from "vscode";
import type { Progress } from "../../engine/service/protocol.ts";
import { describeProgress, shortName } from "../providers/progress.ts";
import type { ModelState } from "./active-model.ts";

/** Shows the model, the device, and what the engine is busy with or failed at. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("galerne.status", vscode.StatusBarAlignment.Right, 100);
  private state: ModelState = {};
  private progress?: Progress;
  private indexing?: { done: number; total: number };
  private pause?: string;

  constructor() {
    this.item.name = "Galerne";
    this.item.command = "galerne.showMenu";
    this.render();
    this.item.show();
  }

  showState(state: ModelState): void {
    this.state = state;
    this.render();
  }

  showProgress(progress: Progress | undefined): void {
    this.progress = progress;
    this.render();
  }

  showIndexing(indexing: { done: number; total: number } | undefined): void {
    this.indexing = indexing;
    this.render();
  }

  /** Why completions are off in the active editor, if they are. */
  showPause(reason: string | undefined): void {
    this.pause = reason;
    this.render();
  }

  dispose(): void {
    this.item.dispose();
  }

  private render(): void {
    const [icon, label, tooltip] = this.describe();
    // A file name must not be read as an icon.
    this.item.text = `$(${icon}) ${label.replaceAll("$(", "\\$(")}`;
    this.item.tooltip = tooltip;
    this.item.backgroundColor =
      icon === "warning" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  }

  private describe(): [icon: string, label: string, tooltip: string] {
    const { survey, choice, error } = this.state;
    if (this.progress) return ["loading~spin", describeProgress(this.progress), "Galerne"];
    if (error) return ["warning", "Galerne", error];
    if (!survey) return ["loading~spin", "Galerne", "Galerne is starting."];
    if (!choice) return ["cloud-download", "Galerne: choose a model", "Galerne needs a model to complete code."];
    if (this.pause) return ["debug-pause", "Galerne", `Galerne is quiet, because ${this.pause}.`];
    if (this.indexing) {
      const { done, total } = this.indexing;
      return [
        "loading~spin",
        `Indexing ${done} of ${total} files`,
        "Galerne completes meanwhile, with what it has read.",
      ];
    }

    const device = survey.device.toUpperCase();
    const host = vscode.env.remoteName === undefined ? "" : ` on ${hostname()}`;
    const adapter = survey.adapter === null ? "" : `\nAdapter: ${survey.adapter}`;
    const tooltip = `Galerne runs ${choice.model} on the ${device}${host}, because ${survey.reason}.${adapter}`;
    return ["sparkle", `${shortName(choice.model)} · ${device}${host}`, tooltip];
  }
}

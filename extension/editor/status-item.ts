import { hostname } from "node:os";
import * as vscode from "vscode";
import { withoutIcons } from "./models/notices.ts";
import { statusText, type Situation } from "./status-text.ts";

/** Shows the model, the device, where code goes, and what the engine is busy with or failed at. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("galerne.status", vscode.StatusBarAlignment.Right, 100);
  private readonly situation: Situation = { remoteHost: vscode.env.remoteName && hostname() };

  constructor() {
    this.item.name = "Galerne";
    this.item.command = "galerne.showMenu";
    this.show({});
    this.item.show();
  }

  show(change: Situation): void {
    const { icon, label, destinations, tooltip } = statusText(Object.assign(this.situation, change));
    const away = destinations === undefined ? "" : ` · $(cloud-upload) ${withoutIcons(destinations)}`;
    this.item.text = `$(${icon}) ${withoutIcons(label)}${away}`;
    this.item.tooltip = tooltip;
    this.item.backgroundColor =
      icon === "warning" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  }

  dispose(): void {
    this.item.dispose();
  }
}

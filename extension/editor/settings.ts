import * as vscode from "vscode";
import type { DevicePreference } from "../../engine/service/protocol.ts";

/** Both are machine settings, so a workspace cannot set them. */
export function readSettings(): { model: string | undefined; device: DevicePreference } {
  const settings = vscode.workspace.getConfiguration("galerne");
  return { model: settings.get("model", "").trim() || undefined, device: settings.get("device", "auto") };
}

export function saveModel(model: string): Thenable<void> {
  return vscode.workspace.getConfiguration("galerne").update("model", model, vscode.ConfigurationTarget.Global);
}

/** The variables for a download, with VS Code's own proxy setting in place of the environment's. */
export function downloadEnvironment(): NodeJS.ProcessEnv {
  const http = vscode.workspace.getConfiguration("http");
  const [proxy, exceptions] = [http.get("proxy", ""), http.get<string[]>("noProxy", []).join(",")];
  return {
    ...process.env,
    ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
    ...(exceptions && { no_proxy: exceptions }),
  };
}

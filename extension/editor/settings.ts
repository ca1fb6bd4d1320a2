import * as vscode from "vscode";
import { ROLES, type DevicePreference, type Role } from "../../engine/service/protocol.ts";
import type { Named } from "../providers/roles.ts";

const SETTINGS: Record<Role, string> = { completion: "model", chat: "chatModel", agent: "agentModel" };

export interface Settings {
  named: Named;
  device: DevicePreference;
}

/** All are machine settings, so a workspace cannot set them. */
export function readSettings(): Settings {
  const settings = vscode.workspace.getConfiguration("galerne");
  // VS Code passes on whatever settings.json holds.
  const nameIn = (value: unknown): string | undefined => (typeof value === "string" && value.trim()) || undefined;
  const named = ROLES.map((role) => [role, nameIn(settings.get(SETTINGS[role]))]);
  return { named: Object.fromEntries(named) as Named, device: settings.get("device", "auto") };
}

export function affectsModels(change: vscode.ConfigurationChangeEvent): boolean {
  return [...Object.values(SETTINGS), "device"].some((name) => change.affectsConfiguration(`galerne.${name}`));
}

/** With no `model`, the roles go back to the best installed one. */
export async function saveModel(roles: readonly Role[], model: string | undefined): Promise<void> {
  const settings = vscode.workspace.getConfiguration("galerne");
  for (const role of roles) await settings.update(SETTINGS[role], model, vscode.ConfigurationTarget.Global);
}

/** The variables for a download or a server, with VS Code's own proxy setting in place of the environment's. */
export function networkEnvironment(): NodeJS.ProcessEnv {
  const http = vscode.workspace.getConfiguration("http");
  const [proxy, exceptions] = [http.get("proxy", ""), http.get<string[]>("noProxy", []).join(",")];
  return {
    ...process.env,
    ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
    ...(exceptions && { no_proxy: exceptions }),
  };
}

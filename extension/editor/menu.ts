import * as vscode from "vscode";
import type { ActiveModel } from "./active-model.ts";
import { chooseModel } from "./choose-model.ts";
import type { Switches } from "./switches.ts";

/** What a click on the status item offers. */
export async function showMenu(model: ActiveModel, switches: Switches): Promise<void> {
  if (model.isMissing) return chooseModel(model);
  const document = vscode.window.activeTextEditor?.document;
  const toggle = `$(code) Switch ${switches.isEnabled(document) ? "off" : "on"} for ${document?.languageId}`;
  const picked = await vscode.window.showQuickPick(
    [
      {
        label: switches.isSnoozed ? "$(debug-start) Resume" : "$(debug-pause) Snooze for 30 minutes",
        command: "snooze",
      },
      ...(document ? [{ label: toggle, command: "toggleLanguage" }] : []),
      { label: "$(question) Explain the last completion", command: "explainLastCompletion" },
      { label: "$(sparkle) Choose a model", command: "chooseModel" },
      { label: "$(output) Show the log", command: "showLog" },
    ],
    { placeHolder: "Galerne" },
  );
  if (picked) await vscode.commands.executeCommand(`galerne.${picked.command}`);
}

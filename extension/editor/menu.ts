import * as vscode from "vscode";
import type { ActiveModels } from "./models/active-models.ts";
import type { Switches } from "./switches.ts";

/** What a click on the status item offers. */
export async function showMenu({ state }: ActiveModels, switches: Switches): Promise<void> {
  if (!state.models.completion) return vscode.commands.executeCommand("galerne.chooseModel");
  const document = vscode.window.activeTextEditor?.document;
  const toggle = `$(code) Switch ${switches.isEnabled(document) ? "off" : "on"} for ${document?.languageId}`;
  const picked = await vscode.window.showQuickPick(
    [
      { label: "$(comment-discussion) Open the chat", command: "openChat" },
      {
        label: switches.isSnoozed ? "$(debug-start) Resume" : "$(debug-pause) Snooze for 30 minutes",
        command: "snooze",
      },
      ...(document ? [{ label: toggle, command: "toggleLanguage" }] : []),
      { label: "$(question) Explain the last completion", command: "explainLastCompletion" },
      { label: "$(sparkle) Choose models or a server", command: "chooseModel" },
      { label: "$(output) Show the log", command: "showLog" },
    ],
    { placeHolder: "Galerne" },
  );
  if (picked) await vscode.commands.executeCommand(`galerne.${picked.command}`);
}

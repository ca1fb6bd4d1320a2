import prettyBytes from "pretty-bytes";
import * as vscode from "vscode";
import type { ModelListing } from "../../engine/service/protocol.ts";
import type { ActiveModel } from "./active-model.ts";
import { saveModel } from "./settings.ts";

const ANOTHER: vscode.QuickPickItem = {
  label: "Another model…",
  detail: "A Hugging Face repository, a GGUF file or a safetensors folder",
};

export async function chooseModel(model: ActiveModel): Promise<void> {
  await model.refresh();
  const { survey, choice } = model.state;
  // Without a survey the fault is the device's or the engine's, and no other model would help.
  if (!survey) return vscode.commands.executeCommand("galerne.showLog");

  const item = ({ name, bytes, licence, path, standing }: ModelListing): vscode.QuickPickItem => ({
    label: name,
    description: joined(prettyBytes(bytes), licence),
    detail: joined(
      name === choice?.model ? "In use" : path ? "Installed" : "Not downloaded yet",
      name === survey.recommended && "best for this machine",
      standing === "starter" && "tiny, for trying Galerne out",
    ),
  });
  const items = survey.models.map(item);
  const best = items.filter(({ label }) => label === survey.recommended);
  const picked = await vscode.window.showQuickPick([...new Set([...best, ...items, ANOTHER])], {
    placeHolder: "The model that completes code",
  });

  const prompt = "owner/name, owner/name:Q8_0, or an absolute path";
  const name = picked === ANOTHER ? (await vscode.window.showInputBox({ prompt }))?.trim() : picked?.label;
  if (!name || !(await model.install(name))) return;
  await saveModel(name);
  await model.refresh();
}

function joined(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

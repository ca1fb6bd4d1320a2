import prettyBytes from "pretty-bytes";
import * as vscode from "vscode";
import type { ModelListing, Role, Survey } from "../../../engine/service/protocol.ts";
import { briefPlan, shortName } from "../../providers/progress.ts";
import { localChoice } from "../../providers/roles.ts";
import { isServerName } from "../../providers/server-name.ts";
import { inWords } from "../../text/wording.ts";
import { readSettings, saveModel } from "../settings.ts";
import type { ActiveModels } from "./active-models.ts";
import { connectToServer } from "./connect.ts";
import { install } from "./local-model.ts";
import { rolesOf } from "./model-roles.ts";
import { joined, withoutIcons } from "./notices.ts";

export type Action = vscode.QuickPickItem & { run?: () => Promise<unknown> };

const SECTIONS = ["best for this machine", "on this machine", "to download", "cannot run here"] as const;

/** Lists the models that can fill `roles`, each with the context that it would have, and gives them the chosen one. */
export async function pickModel(active: ActiveModels, survey: Survey, roles: readonly Role[]): Promise<void> {
  const use = async (name: string | undefined): Promise<void> => {
    if (!name || !(await install(name, survey, active.engine))) return;
    const isToChat = roles.some((role) => role !== "completion");
    if (isToChat && !(await rolesOf(name, survey, active.engine)).includes("chat")) {
      throw new Error(`${shortName(name)} can only complete code. For chat, choose an instruct model.`);
    }
    await saveModel(roles, name);
    await active.refresh();
  };
  const box: vscode.InputBoxOptions = {
    prompt: "owner/name, owner/name:Q8_0, or an absolute path",
    ignoreFocusOut: true,
    validateInput: (text) =>
      isServerName(text.trim()) ? 'That is an address. Give owner/name, or choose "A model on a server".' : undefined,
  };
  const otherWays: Action[] = [
    {
      label: "$(edit) Another model…",
      description: "a Hugging Face repository, a GGUF file or a safetensors folder",
      run: async () => use((await vscode.window.showInputBox(box))?.trim()),
    },
    { label: "$(server) A model on a server…", run: () => connectToServer(active, roles) },
    { label: "$(wand) Automatic", description: "the best installed model", run: () => saveModel(roles, undefined) },
  ];

  async function items(): Promise<Action[]> {
    const others = await active.engine.surveyOthers(survey.device);
    // Another tool's copy of a catalogue model is listed under the catalogue's name.
    const all = [...survey.models, ...others.filter(({ path }) => !survey.models.some((it) => it.path === path))];
    const suitable = all.filter((it) => roles.every((role) => it.roles?.includes(role) ?? true));
    const rows = await Promise.all(suitable.map((listing) => row(active, survey, roles, listing)));
    const section = (label: (typeof SECTIONS)[number]): Action[] => [
      { label, kind: vscode.QuickPickItemKind.Separator },
      ...rows.filter((it) => it.section === label).map((it) => ({ run: () => use(it.name), ...it })),
    ];
    const elsewhere = [{ label: "", kind: vscode.QuickPickItemKind.Separator }, ...otherWays];
    return [...SECTIONS.slice(0, 2).flatMap(section), ...elsewhere, ...SECTIONS.slice(2).flatMap(section)];
  }
  const options = { title: `The model for ${inWords(roles)}`, placeHolder: "Type to filter", matchOnDescription: true };
  await (await vscode.window.showQuickPick(items(), options))?.run?.();
}

async function row(
  { engine, state }: ActiveModels,
  survey: Survey,
  roles: readonly Role[],
  { name, path, bytes, holder, licence, restriction, standing, ...listing }: ModelListing,
): Promise<Action & { name: string; section: (typeof SECTIONS)[number] }> {
  const named = { ...readSettings().named, ...Object.fromEntries(roles.map((role) => [role, name])) };
  const choice = localChoice(roles[0]!, named, survey, survey.device)!;
  const plan = listing.problem ?? (await engine.plan(choice).catch(({ message }: Error) => message));
  const isInUse = roles.every((role) => state.models[role]?.name === name);
  const isBest = roles.every((role) => survey.recommended[role] === name);
  const item = {
    name,
    label: `${isInUse ? "$(check) " : ""}${withoutIcons(name)}`,
    description: joined(prettyBytes(bytes), holder && `in ${holder}`, licence),
  };
  if (typeof plan === "string") {
    // The cause alone, since the remedy is to pick another row.
    const cause = plan.replace(/^Cannot \w+ .*?: /, "").split(". ")[0]!;
    const run = (): Promise<never> => Promise.reject(new Error(`Cannot use ${name}: ${cause}. Choose another model.`));
    return { ...item, section: "cannot run here", detail: joined(`Not usable: ${cause}`), run };
  }
  const remarks = joined(
    briefPlan(plan),
    isBest && (path ? "installed" : "not downloaded yet"),
    standing === "starter" && "tiny, for trying Galerne out",
  );
  return {
    ...item,
    section: isBest ? "best for this machine" : path ? "on this machine" : "to download",
    detail: restriction ? `$(law) Licence: ${restriction} · ${remarks}` : remarks,
  };
}

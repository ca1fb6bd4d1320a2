import prettyBytes from "pretty-bytes";
import * as vscode from "vscode";
import { ROLES, type ModelListing, type Role, type Survey } from "../../../engine/service/protocol.ts";
import type { LocalEngine } from "../../providers/local-engine.ts";
import { briefPlan, shortName } from "../../providers/progress.ts";
import { listingOf, setUp } from "../../providers/roles.ts";
import { inWords } from "../../text/wording.ts";
import { readSettings, saveModel } from "../settings.ts";
import type { ActiveModels, RoleModel } from "./active-models.ts";
import { connectToServer } from "./connect.ts";
import { install } from "./local-model.ts";
import { pickModel, type Action } from "./model-list.ts";
import { announce, cancellably, inform, joined, withoutIcons } from "./notices.ts";

const ROLE_LABELS: Record<Role, string> = {
  completion: "$(code) Completion",
  chat: "$(comment-discussion) Chat and refactors",
  agent: "$(tools) Agent",
};

/** Shows what fills each role, and the ways to change that. */
export async function chooseModel(active: ActiveModels): Promise<void> {
  await active.refresh({ withEngine: true });
  const { survey, models } = active.state;
  // Without a survey the fault is the device's or the engine's, and only a server can help.
  if (!survey) return connectToServer(active);
  await Promise.allSettled(Object.values(models).flatMap((model) => (model.kind === "local" ? model.inspect() : [])));

  const actions: Action[] = [
    setUpAction(active, survey),
    { label: "or change a role", kind: vscode.QuickPickItemKind.Separator },
    ...ROLES.map((role) => ({
      label: ROLE_LABELS[role],
      ...describe(role, models[role], survey),
      run: () => pickModel(active, survey, [role]),
    })),
    { label: "$(layers) One model for all three…", run: () => pickModel(active, survey, ROLES) },
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { label: "$(server) Connect to a server…", run: () => connectToServer(active) },
    { label: "$(trash) Remove a model…", run: () => removeModel(active) },
  ];
  await (await vscode.window.showQuickPick(actions, { title: "Galerne's models" }))?.run?.();
}

/** Each model is put to use as soon as it has arrived. Gives whether all did. */
export async function installAll(active: ActiveModels, models: ModelListing[]): Promise<boolean> {
  try {
    for (const { name } of models) {
      if (!(await install(name, active.state.survey!, active.engine))) return false;
      await active.refresh();
    }
    return true;
  } catch (error) {
    // The offer that led here comes only once, and a download resumes.
    return (await announce(error as Error, active.log, { canRetry: true })) && installAll(active, models);
  }
}

export async function removeModel(active: ActiveModels): Promise<void> {
  await active.refresh({ withEngine: true });
  const { survey, models } = active.state;
  if (!survey) return;
  // A setting can spell a model in many ways, and one repository has many models, so the file decides.
  const files = await Array.fromAsync(ROLES, (role) => fileOf(models[role], active.engine));
  const usesOf = (name: string): Role[] => {
    const { path } = survey.models.find((it) => it.name === name)!;
    return ROLES.filter((role, index) => files[index] === path || models[role]?.name === name);
  };
  const items = survey.models
    .filter(({ path, holder }) => path !== undefined && holder === undefined)
    .map(({ name, bytes }) => ({
      name,
      label: withoutIcons(name),
      description: joined(prettyBytes(bytes), usesOf(name).length > 0 && `in use for ${inWords(usesOf(name))}`),
    }));
  if (items.length === 0) return inform("Galerne has downloaded no models, and it leaves other tools' files alone.");
  const { name } = (await vscode.window.showQuickPick(items, { title: "Remove a model from the disk" })) ?? {};
  if (!name || !(await vscode.window.showWarningMessage(`Delete ${name}?`, { modal: true }, "Delete"))) return;

  await cancellably(`Galerne is removing ${shortName(name)}`, async (signal) => {
    await active.engine.remove(name, signal);
    // A model that the settings name would be fetched again.
    await saveModel(usesOf(name), undefined);
  });
  await active.refresh();
}

async function fileOf(model: RoleModel | undefined, engine: LocalEngine): Promise<string | undefined> {
  return model?.kind === "local" ? engine.locate(model.name).catch(() => undefined) : undefined;
}

function setUpAction(active: ActiveModels, survey: Survey): Action {
  const { models, summary, missingBytes } = setUp(survey);
  return {
    label: "$(rocket) Set up for this machine",
    description: missingBytes > 0 ? `${prettyBytes(missingBytes)} to download` : "nothing to download",
    detail: summary,
    run: async () => {
      const named = ROLES.filter((role) => readSettings().named[role] !== undefined);
      // Once installed, the recommended models are the best installed ones.
      if (await installAll(active, models)) await saveModel(named, undefined);
    },
  };
}

function describe(role: Role, model: RoleModel | undefined, survey: Survey): Pick<Action, "description" | "detail"> {
  if (!model) return { description: "no model yet" };
  if (model.kind === "server") {
    const detail = model.leavesTo ? `Code leaves this machine, for ${model.leavesTo}` : "A server on this machine";
    return { description: joined(model.choice.model, model.host), detail };
  }
  const { standing, roles = ROLES } = listingOf(model.name, survey) ?? {};
  const isMakeshift = standing === "starter" || !roles.includes(role);
  return {
    description: joined(shortName(model.name), survey.device.toUpperCase(), !model.isNamed && "automatic"),
    detail: joined(model.plan && briefPlan(model.plan), isMakeshift && `${survey.recommended[role]} would do better`),
  };
}

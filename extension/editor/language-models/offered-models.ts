import type * as vscode from "vscode";
import type { ModelChoice, Survey } from "../../../engine/service/protocol.ts";
import type { LocalEngine } from "../../providers/local-engine.ts";
import { shortName } from "../../providers/progress.ts";
import { listingOf, localChoice, localModel } from "../../providers/roles.ts";
import { isServerName } from "../../providers/server-name.ts";
import { rolesOf } from "../models/model-roles.ts";
import type { Settings } from "../settings.ts";

/** VS Code wants two limits where a model has one context, so a reply gets this much of it. */
const REPLY = { share: 1 / 4, mostTokens: 32_768 };

export interface OfferedModel extends vscode.LanguageModelChatInformation {
  choice: ModelChoice;
  /** Not in the stable typings, but without it VS Code's picker hides the model. */
  isUserSelectable: true;
}

/** The models on this machine that can chat, with Galerne's own chat model first. It loads and fetches nothing. */
export async function offeredModels(
  engine: LocalEngine,
  { named, device }: Settings,
  onLeftOut: (error: Error) => void,
): Promise<OfferedModel[]> {
  const survey = await engine.survey(device);
  const offered = new Map<string, OfferedModel>();
  for (const name of candidates(named, survey)) {
    try {
      // A setting can spell a listed model in another way.
      const file = await engine.locate(name);
      if (offered.has(file)) continue;
      const model = await describe(engine, localChoice("chat", { ...named, chat: name }, survey, device)!, survey);
      if (model) offered.set(file, model);
    } catch (error) {
      onLeftOut(error as Error);
    }
  }
  return [...offered.values()];
}

function candidates(named: Settings["named"], survey: Survey): Set<string> {
  const installed = survey.models.filter(({ path, standing }) => path !== undefined && standing !== "by name only");
  const names = [localModel("chat", named, survey), ...Object.values(named), ...installed.map(({ name }) => name)];
  return new Set(names.filter((name): name is string => name !== undefined && !isServerName(name)));
}

async function describe(engine: LocalEngine, choice: ModelChoice, survey: Survey): Promise<OfferedModel | undefined> {
  const roles = await rolesOf(choice.model, survey, engine);
  if (!roles.includes("chat")) return undefined;
  const { context, summary } = await engine.plan(choice);
  const maxOutputTokens = Math.min(Math.floor(context * REPLY.share), REPLY.mostTokens);
  return {
    choice,
    id: choice.model,
    name: shortName(choice.model),
    family: shortName(listingOf(choice.model, survey)?.name ?? choice.model),
    version: "1",
    detail: `Galerne · ${survey.device.toUpperCase()}`,
    tooltip: `Runs on this machine: ${summary}.`,
    maxInputTokens: context - maxOutputTokens,
    maxOutputTokens,
    capabilities: { toolCalling: roles.includes("agent"), imageInput: false },
    isUserSelectable: true,
  };
}

import type { ChatModel } from "../../chat/chat-model.ts";
import { shortName } from "../../providers/progress.ts";
import { listingOf } from "../../providers/roles.ts";
import type { ActiveModels, RoleModel } from "../models/active-models.ts";
import { installAll } from "../models/choose-model.ts";
import { connectToServer } from "../models/connect.ts";
import { pickModel } from "../models/model-list.ts";
import { saveModel } from "../settings.ts";

export function nameOf(model: RoleModel): string {
  return model.kind === "local" ? shortName(model.name) : (model.choice.model ?? model.host);
}

/** Not `ActiveModels.provider`, which follows the settings: a prompt made for this machine must not go to a server. */
export async function chatModel(models: ActiveModels): Promise<ChatModel> {
  const model = await models.modelOf("chat");
  if (!model) throw new Error(models.state.error ?? "There is no model for chat. Download or choose one, and retry.");
  const provider = await model.ready();
  return { name: nameOf(model), provider, leavesTo: model.kind === "server" ? model.leavesTo : undefined };
}

export async function chooseChatModel(models: ActiveModels): Promise<void> {
  await models.refresh({ withEngine: true });
  const { survey } = models.state;
  // Without a survey the fault is the device's or the engine's, and only a server can help.
  await (survey ? pickModel(models, survey, ["chat"]) : connectToServer(models, ["chat"]));
}

/** Downloads the chat model that suits the machine, and puts it to use. */
export async function setUpChat(models: ActiveModels): Promise<void> {
  await models.refresh({ withEngine: true });
  const { survey } = models.state;
  if (!survey) return connectToServer(models, ["chat"]);
  const name = survey.recommended.chat;
  if (!(await installAll(models, [listingOf(name, survey)!]))) return;
  if (models.state.models.chat?.name !== name) await saveModel(["chat"], name);
}

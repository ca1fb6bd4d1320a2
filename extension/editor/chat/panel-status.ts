import prettyBytes from "pretty-bytes";
import type { Progress } from "../../../engine/service/protocol.ts";
import type { Chat } from "../../chat/chat.ts";
import type { ModelView, PanelStatus } from "../../chat/panel-messages.ts";
import { describeProgress } from "../../providers/progress.ts";
import { listingOf } from "../../providers/roles.ts";
import type { ModelState } from "../models/active-models.ts";
import { nameOf } from "./chat-model.ts";

export interface Activity {
  /** Missing until the settings have been read. */
  state?: ModelState;
  progress?: Progress;
}

export function panelStatus({ state, progress }: Activity, chat: Chat): PanelStatus {
  const model = state?.models.chat;
  const { context, tokensPerSecond } = chat.measures(model && nameOf(model));
  const planned = model?.kind === "local" ? model.plan?.context : undefined;
  // A model that loads at another time does so for completions.
  const isShown = progress && (chat.isAnswering || progress.stage === "download" || progress.stage === "convert");
  return {
    model: modelView(state),
    context: model && context && { used: context.used, size: planned ?? context.size },
    progress: isShown
      ? { label: describeProgress(progress).replace(/ \d+%$/, ""), fraction: progress.fraction }
      : undefined,
    tokensPerSecond,
  };
}

function modelView(state: ModelState | undefined): ModelView {
  const model = state?.models.chat;
  if (model?.kind === "server")
    return { state: "ready", name: nameOf(model), place: model.host, leavesTo: model.leavesTo };
  if (model) {
    const isStarter = listingOf(model.name, model.survey)?.standing === "starter";
    return { state: "ready", name: nameOf(model), place: model.survey.device.toUpperCase(), isStarter };
  }
  if (!state?.survey)
    return state?.error === undefined ? { state: "unknown" } : { state: "missing", problem: state.error };
  const { name, bytes, licence = "" } = listingOf(state.survey.recommended.chat, state.survey)!;
  return { state: "missing", offer: { name, size: prettyBytes(bytes), licence }, problem: state.error };
}

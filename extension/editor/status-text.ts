import type { Progress } from "../../engine/service/protocol.ts";
import { describeProgress, shortName } from "../providers/progress.ts";
import { byModel } from "../providers/roles.ts";
import { inWords } from "../text/wording.ts";
import type { ModelState, RoleModel } from "./models/active-models.ts";

export interface Situation {
  /** Missing until the settings have been read. */
  state?: ModelState;
  progress?: Progress;
  indexing?: { done: number; total: number };
  /** Why completions are off in the active editor, if they are. */
  pause?: string;
  isOnBattery?: boolean;
  /** The machine that the extension runs on, in a remote window. */
  remoteHost?: string;
}

export interface StatusText {
  icon: string;
  label: string;
  /** The hosts to which code goes, unless `label` has them. They are shown whatever else is going on. */
  destinations?: string;
  tooltip: string;
}

export function statusText(situation: Situation): StatusText {
  const { state, isOnBattery, remoteHost } = situation;
  const [icon, label, headline] = activity(situation);
  const models = byModel(state?.models ?? {});
  const hosts = new Set(models.flatMap(([model]) => (model.kind === "server" ? (model.leavesTo ?? []) : [])));
  const completion = state?.models.completion;
  if (icon === "cloud-upload" && completion?.kind === "server") hosts.delete(completion.leavesTo!);

  const survey = models.some(([{ kind }]) => kind === "local") ? state?.survey : undefined;
  const paragraphs = [
    headline,
    ...models.map(([model, roles]) => `For ${roles}: ${describe(model)}`),
    survey &&
      `Device: the ${survey.device.toUpperCase()}${remoteHost ? ` on ${remoteHost}` : ""}, because ${survey.reason}.` +
        (survey.adapter === null ? "" : `\nAdapter: ${survey.adapter}`),
    isOnBattery && "On battery, Galerne does no work ahead of need, so suggestions may come later.",
  ];
  const tooltip = paragraphs.filter(Boolean).join("\n\n");
  return { icon, label, destinations: hosts.size > 0 ? inWords([...hosts]) : undefined, tooltip };
}

function activity(situation: Situation): [icon: string, label: string, headline?: string] {
  const { state, progress, pause, indexing, isOnBattery, remoteHost } = situation;
  if (progress) return ["loading~spin", describeProgress(progress)];
  if (!state) return ["loading~spin", "Galerne", "Galerne is starting."];
  if (state.error) return ["warning", "Galerne", state.error];
  const model = state.models.completion;
  if (!model) return ["desktop-download", "Galerne: choose a model", "Galerne needs a model to complete code."];
  if (pause) return ["debug-pause", "Galerne", `Galerne is quiet, because ${pause}.`];
  if (indexing) {
    const label = `Indexing ${indexing.done} of ${indexing.total} files`;
    return ["loading~spin", label, "Galerne completes meanwhile, with what it has read."];
  }

  const battery = isOnBattery ? " · on battery" : "";
  if (model.kind === "server") {
    const name = model.choice.model?.split(/[/\\]/).at(-1) ?? "Galerne";
    return [model.leavesTo ? "cloud-upload" : "server", `${name} · ${model.leavesTo ?? model.host}${battery}`];
  }
  const place = `${model.survey.device.toUpperCase()}${remoteHost ? ` on ${remoteHost}` : ""}`;
  return ["sparkle", `${shortName(model.name)} · ${place}${battery}`];
}

function describe(model: RoleModel): string {
  if (model.kind === "local") return model.plan ? `${model.name}\n${model.plan.summary}.` : model.name;
  const destination = model.leavesTo ? `\nCode leaves this machine, for ${model.leavesTo}.` : "";
  return `${model.choice.model ?? "the model"} on the server ${model.host}${destination}`;
}

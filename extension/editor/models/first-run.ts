import prettyBytes from "pretty-bytes";
import * as vscode from "vscode";
import { listingOf, setUp } from "../../providers/roles.ts";
import type { ActiveModels } from "./active-models.ts";
import { chooseModel, installAll } from "./choose-model.ts";

const OFFERED = "firstModelOffered";

/** Offers the models that suit this machine, once. After that the status item is the way to them. */
export async function offerFirstModels(active: ActiveModels, memory: vscode.Memento): Promise<void> {
  const { survey, models } = active.state;
  const { completion } = models;
  if (!survey || memory.get(OFFERED) || completion?.kind === "server" || completion?.isNamed) return;
  if (completion && listingOf(completion.name, survey)?.standing !== "starter") return;
  await memory.update(OFFERED, true);

  const { models: all, summary, missingBytes } = setUp(survey);
  const licences = [...new Set(all.map(({ licence }) => licence))].join(", ");
  const everything = `Download (${prettyBytes(missingBytes)})`;
  const first = all[0]!.bytes < missingBytes ? [`Only Completion (${prettyBytes(all[0]!.bytes)})`] : [];
  const another = "Choose…";
  const answer = await vscode.window.showInformationMessage(
    `${completion ? "Galerne has only its tiny starter model." : "Galerne needs a model."} ` +
      `This machine suits ${summary} (from Hugging Face, ${licences} licence).`,
    everything,
    ...first,
    another,
  );
  if (answer === another) await chooseModel(active);
  else if (answer !== undefined) await installAll(active, answer === everything ? all : all.slice(0, 1));
}

import prettyBytes from "pretty-bytes";
import * as vscode from "vscode";
import type { ActiveModel } from "./active-model.ts";
import { chooseModel } from "./choose-model.ts";

const OFFERED = "firstModelOffered";

/** Offers the model that suits this machine, once. After that the status item is the way to it. */
export async function offerFirstModel(model: ActiveModel, memory: vscode.Memento): Promise<void> {
  const { survey, choice, isNamed } = model.state;
  const hasStarter = survey?.models.some(({ name, standing }) => name === choice?.model && standing === "starter");
  if (!survey || isNamed || (choice && !hasStarter) || memory.get(OFFERED)) return;
  await memory.update(OFFERED, true);

  const { name, bytes, licence } = survey.models.find(({ name }) => name === survey.recommended)!;
  const offer = `${name} suits this machine (${prettyBytes(bytes)} from Hugging Face, ${licence} licence).`;
  const [download, another] = ["Download", "Choose Another"];
  const answer = await vscode.window.showInformationMessage(
    `${hasStarter ? "Galerne has only its tiny starter model." : "Galerne needs a model."} ${offer}`,
    download,
    another,
    "Not Now",
  );
  if (answer === another) await chooseModel(model);
  if (answer === download && (await model.install(name))) await model.refresh();
}

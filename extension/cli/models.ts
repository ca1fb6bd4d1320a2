import prettyBytes from "pretty-bytes";
import { ROLES, type ModelListing, type Survey } from "../../engine/service/protocol.ts";
import { briefContext } from "../providers/progress.ts";
import { setUp } from "../providers/roles.ts";
import { inWords } from "../text/wording.ts";
import type { Session } from "./session.ts";
import { table } from "./table.ts";

export async function modelsCommand(session: Session): Promise<void> {
  if (session.server) {
    const names = await session.server.listModels();
    return session.print({ models: names.map((name) => ({ name })) }, table(names.map((name) => [name])));
  }
  const [survey, others] = await Promise.all([session.survey(), session.engine.surveyOthers(session.options.device)]);
  const { models, recommended, defaults } = survey;
  const tables = [
    [["Model", "Size", "Context", "Roles", "Licence", ""], ...models.map((it) => row(it, survey))],
    ...(others.length > 0 ? [[["Held by other tools", "Size", ""], ...others.map(heldRow)]] : []),
  ];
  const roles = ROLES.map((role) => [role, { recommended: recommended[role], default: defaults[role] }] as const);
  session.print(
    {
      models: [...models, ...others],
      recommended: recommended.completion,
      defaultModel: defaults.completion,
      roles: Object.fromEntries(roles),
    },
    tables.map(table).join("\n\n"),
  );
}

export async function pullCommand(session: Session, name: string): Promise<void> {
  const { model, path } = await session.install(name);
  await session.engine.verify(model);
  session.print({ model, path }, path);
}

export async function setupCommand(session: Session): Promise<void> {
  const survey = await session.survey();
  const { models, summary, missingBytes } = setUp(survey);
  if (missingBytes > 0) console.error(`Getting ${summary} (${prettyBytes(missingBytes)}).`);
  for (const { name } of models) await session.install(name);
  session.print({ roles: survey.recommended }, `Ready: ${summary}.`);
}

export async function removeCommand(session: Session, name: string): Promise<void> {
  const model = await session.resolve(name);
  await session.engine.remove(model);
  session.print({ model }, `Removed ${model}.`);
}

function row(listing: ModelListing, { recommended, defaults }: Survey): string[] {
  const { name, path, holder, bytes, context, roles = [], licence = "", restriction } = listing;
  const isDefault = ROLES.filter((role) => defaults[role] === name);
  const notes = [
    path && (holder ? `in ${holder}` : "installed"),
    isDefault.length > 0 && `default for ${inWords(isDefault)}`,
    Object.values(recommended).includes(name) && "best for this machine",
  ];
  return [
    name,
    prettyBytes(bytes),
    context ? briefContext(context) : "",
    roles.join(", "),
    restriction ? `${licence} (restrictive)` : licence,
    notes.filter(Boolean).join(", "),
  ];
}

function heldRow({ name, bytes, problem }: ModelListing): string[] {
  return [name, prettyBytes(bytes), problem ? `not usable: ${problem.split(". ")[0]}` : ""];
}

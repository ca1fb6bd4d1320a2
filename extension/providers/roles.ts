import { ROLES } from "../../engine/service/protocol.ts";
import type { DevicePreference, ModelChoice, ModelListing, Role, Survey } from "../../engine/service/protocol.ts";
import { inWords } from "../text/wording.ts";
import type { LocalEngine } from "./local-engine.ts";
import { isServerName } from "./server-name.ts";

/** The models that the user has named. */
export type Named = Partial<Record<Role, string>>;

/**
 * The model of `role` on this machine, if it has one there. A role that names none never gets a server: code goes to
 * one only for the roles that the user chose it for.
 */
export function localModel(role: Role, named: Named, survey: Survey): string | undefined {
  if (named[role] !== undefined) return isServerName(named[role]) ? undefined : named[role];
  const best = survey.defaults[role];
  if (role === "completion") return best;

  const lent = (other: Role): string | undefined => {
    const name = named[other];
    if (name === undefined || isServerName(name)) return undefined;
    return listingOf(name, survey)?.roles?.includes(role) === false ? undefined : name;
  };
  const isStarter = best !== undefined && listingOf(best, survey)?.standing === "starter";
  return lent("chat") ?? (isStarter ? undefined : best) ?? lent("completion") ?? best;
}

/** That model, and how it shares the memory with the other roles' models. */
export function localChoice(
  role: Role,
  named: Named,
  survey: Survey,
  device: DevicePreference,
): ModelChoice | undefined {
  const modelOf = (role: Role): string | undefined => localModel(role, named, survey);
  const [model, completer] = [modelOf(role), modelOf("completion")];
  if (model === undefined) return undefined;
  if (model !== completer) return { model, device, beside: completer };
  return { model, device, short: model !== modelOf("chat") && model !== modelOf("agent") };
}

/** Any quantization of a catalogue model's repository has that model's roles and licence. */
export function listingOf(name: string, { models }: Survey): ModelListing | undefined {
  const [lower, repository] = [name.toLowerCase(), name.toLowerCase().replace(/:.*/, "")];
  return (
    models.find((it) => it.repository?.toLowerCase() === repository) ??
    models.find((it) => it.name.toLowerCase() === lower)
  );
}

/** What the user is to be told before `name` is downloaded, if it has to be and its licence is restrictive. */
export async function licenceWarning(name: string, survey: Survey, engine: LocalEngine): Promise<string | undefined> {
  const { licence, restriction, repository } = listingOf(name, survey) ?? {};
  if (restriction === undefined) return undefined;
  const warning = `${name} is under the ${licence} licence: ${restriction}. See huggingface.co/${repository}.`;
  return engine.verify(name).then(
    () => undefined,
    () => warning,
  );
}

/** The roles of each model, for saying "chat and agent" once. */
export function byModel<Model>(models: Partial<Record<Role, Model>>): [model: Model, roles: string][] {
  const roles = Map.groupBy(
    ROLES.filter((role) => models[role] !== undefined),
    (role) => models[role]!,
  );
  return [...roles].map(([model, roles]) => [model, inWords(roles)]);
}

/** The recommended models in the order in which they are needed, and how much of them has yet to be downloaded. */
export function setUp(survey: Survey): { models: ModelListing[]; summary: string; missingBytes: number } {
  const groups = byModel(survey.recommended);
  const models = groups.map(([name]) => listingOf(name, survey)!);
  return {
    models,
    summary: groups.map(([name, roles]) => `${name} for ${roles}`).join(", and "),
    missingBytes: models.reduce((sum, { path, bytes }) => sum + (path === undefined ? bytes : 0), 0),
  };
}

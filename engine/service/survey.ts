import { CATALOGUE } from "../store/catalogue.ts";
import { copyOf, whyUnusable, type Found } from "../store/other-tools/other-tools.ts";
import { hubSource } from "../store/source.ts";
import type { StoredModel } from "../store/stored-model.ts";
import type { Hardware } from "./hardware.ts";
import type { ModelListing, Role, Survey } from "./protocol.ts";
import { recommend } from "./recommend.ts";

/** What this machine can run, and what it has. Of what other tools hold, only the catalogue's models are listed. */
export async function survey(hardware: Hardware, stored: StoredModel[], found: Found[] = []): Promise<Survey> {
  const { device, adapter, reason, memoryBytes } = hardware;
  const own = stored.map(({ name, path, bytes }): ModelListing => ({ name, path, bytes }));
  const catalogued = await Array.fromAsync(CATALOGUE, async (entry): Promise<ModelListing> => {
    const { name, repository, bytes, licence, restriction, context, roles, standing } = entry;
    const installed = own.find((it) => it.name === name) ?? place(await copyOf(hubSource(name)!, found, device));
    return { name, repository, bytes, licence, restriction, context, roles, standing, ...installed };
  });
  const models = [...catalogued, ...own.filter(({ name }) => !CATALOGUE.some((entry) => entry.name === name))];

  const recommended = recommend(hardware);
  const best = (role: Role): string | undefined => bestInstalled(models, role, recommended[role], memoryBytes)?.name;
  const defaults = { completion: best("completion"), chat: best("chat"), agent: best("agent") };
  return { device, adapter, reason, memoryBytes, models, recommended, defaults };
}

/** All that other tools hold, each with the reason if it cannot be used. This reads every header. */
export function surveyOthers({ device }: Hardware, found: Found[]): Promise<ModelListing[]> {
  return Array.fromAsync(found, async (it) => ({
    name: it.name,
    bytes: it.bytes,
    ...place(it),
    problem: await whyUnusable(it, device),
  }));
}

function place(found: Found | undefined): Partial<ModelListing> | undefined {
  return found && { path: found.path, bytes: found.bytes, holder: found.holder };
}

/** The recommended model, or else a weaker one, or else one that the user installed for reasons of their own. */
function bestInstalled(
  models: ModelListing[],
  role: Role,
  recommended: string,
  memoryBytes: number,
): ModelListing | undefined {
  const rank = models.findIndex(({ name }) => name === recommended);
  const suits = ({ roles }: ModelListing): boolean => roles?.includes(role) ?? true;
  const weaker = models.slice(0, rank + 1).filter((it) => it.standing === "recommended" && suits(it));
  // Another tool's model was not got for Galerne, so it is taken unasked only where it would have been offered.
  const own = models.filter(({ holder, standing }) => !holder && standing !== "starter" && standing !== "by name only");
  const starter = models.filter((it) => it.standing === "starter" && suits(it));
  // Any model can complete, from the prefix alone.
  const byMerit = [...weaker.reverse(), ...own.filter(suits), ...(role === "completion" ? own : []), ...starter];
  return byMerit.find(({ path, bytes }) => path !== undefined && bytes < memoryBytes);
}

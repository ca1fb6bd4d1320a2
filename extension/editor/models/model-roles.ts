import type { Role, Survey } from "../../../engine/service/protocol.ts";
import type { LocalEngine } from "../../providers/local-engine.ts";
import { listingOf } from "../../providers/roles.ts";

/** What the catalogue says that a model is good for, or else what its file has a prompt format for. */
export async function rolesOf(name: string, survey: Survey, engine: LocalEngine): Promise<Role[]> {
  return listingOf(name, survey)?.roles ?? engine.roles(name);
}

import { CATALOGUE, type CatalogueEntry } from "../store/catalogue.ts";
import type { Hardware } from "./hardware.ts";
import { catalogued, planBeside } from "./planner.ts";
import type { Role } from "./protocol.ts";

/** An agent can do little with less. */
const LEAST_CONTEXT = 16_384;

const RECOMMENDED = CATALOGUE.filter(({ standing }) => standing === "recommended");
const COMPLETERS = RECOMMENDED.filter(({ roles }) => !roles.includes("chat"));
const [ALL_ROUNDER, ...ASSISTANTS] = RECOMMENDED.filter(({ roles }) => roles.includes("agent"));

/**
 * Models that are quick here and fit in memory together. Completion gains less past its second size, so beyond that
 * the memory goes to chat and agent first. Where no two models fit, the smallest that can fills every role.
 */
export function recommend({ device, budgetBytes, roomBytes }: Hardware): Record<Role, string> {
  const hardware = { device, memoryBytes: roomBytes };
  const fit = (completer: CatalogueEntry, assistant: CatalogueEntry): boolean =>
    (planBeside(catalogued(assistant), catalogued(completer), { hardware })?.context ?? 0) >= LEAST_CONTEXT;

  const quick = COMPLETERS.filter(({ bytes }, index) => index === 0 || bytes <= budgetBytes);
  for (const least of quick.slice(0, 2).reverse()) {
    const assistant = ASSISTANTS.findLast((it) => fit(least, it));
    if (!assistant) continue;
    const completer = quick.findLast((it) => fit(it, assistant))!;
    return { completion: completer.name, chat: assistant.name, agent: assistant.name };
  }
  const { name } = ALL_ROUNDER!;
  return { completion: name, chat: name, agent: name };
}

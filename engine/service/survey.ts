import { approximateBytes, CATALOGUE, recommend } from "../store/catalogue.ts";
import type { StoredModel } from "../store/store.ts";
import type { Hardware } from "./hardware.ts";
import type { ModelListing, Survey } from "./protocol.ts";

/** What this machine can run, and what it has. */
export function survey({ budgetBytes, ...hardware }: Hardware, installed: StoredModel[]): Survey {
  const catalogued = CATALOGUE.map((entry): ModelListing => {
    const { name, licence, standing } = entry;
    return { name, licence, standing, bytes: approximateBytes(entry), ...installed.find((it) => it.name === name) };
  });
  const others = installed.filter(({ name }) => !CATALOGUE.some((entry) => entry.name === name));
  const recommended = recommend(budgetBytes).name;

  const rank = catalogued.findIndex(({ name }) => name === recommended);
  const [starter, ...suitable] = catalogued.slice(0, rank + 1);
  const byMerit = [...suitable.reverse(), ...catalogued.slice(rank + 1), ...others, starter!];
  const defaultModel = byMerit.find(({ path }) => path !== undefined)?.name;
  return { ...hardware, models: [...catalogued, ...others], recommended, defaultModel };
}

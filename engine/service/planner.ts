import { explain } from "../explain.ts";
import type { CatalogueEntry } from "../store/catalogue.ts";
import { outlineOf } from "../store/outline.ts";
import { hubSource } from "../store/source.ts";
import type { Store } from "../store/store.ts";
import { findHardware } from "./hardware.ts";
import type { LoadRequest } from "./loaded-model.ts";
import { planMemory, usableBytes, type PlannedModel, type PlanRequest } from "./memory-plan.ts";
import type { MemoryPlan, ModelChoice } from "./protocol.ts";

/** Turns a client's choice into what the host loads. */
export async function loadRequest(store: Store, choice: ModelChoice): Promise<LoadRequest> {
  const hardware = await findHardware(choice.device);
  const path = await store.locate(choice.model, hardware.device);
  return { ...(await planRequest(store, choice, hardware)), name: choice.model, path, hardware };
}

/** What loading would take. For a catalogue model this is known before the download too. */
export async function planFor(store: Store, choice: ModelChoice): Promise<MemoryPlan> {
  const hardware = await findHardware(choice.device);
  const [model, request] = [await describe(store, choice.model, hardware), await planRequest(store, choice, hardware)];
  try {
    return planMemory(model, request);
  } catch (error) {
    throw explain(`Cannot load ${choice.model}`, error);
  }
}

/** The plan of `model` while `completer` stays loaded, if the host can hold both. */
export function planBeside(
  model: PlannedModel,
  completer: PlannedModel,
  request: PlanRequest,
): (MemoryPlan & { heldBytes: number }) | undefined {
  try {
    const heldBytes = planMemory(completer, { hardware: request.hardware, short: true }).bytes;
    const plan = planMemory(model, { ...request, heldBytes });
    return heldBytes + plan.bytes <= usableBytes(request.hardware) ? { ...plan, heldBytes } : undefined;
  } catch {
    // One of them does not fit, which is reported when that one is loaded.
    return undefined;
  }
}

export function catalogued({ shape, context, bytes }: CatalogueEntry): PlannedModel {
  return { config: { ...shape, trainedContext: context }, bytes };
}

/** The room is left whether or not the other model is loaded yet, so that the order of loading does not matter. */
async function planRequest(
  store: Store,
  { model, beside, context, short }: ModelChoice,
  hardware: PlanRequest["hardware"],
): Promise<PlanRequest> {
  const alone = { hardware, context, short };
  if (beside === undefined) return alone;
  const both = await Promise.all([describe(store, model, hardware), describe(store, beside, hardware)]).catch(() => {});
  return { ...alone, heldBytes: both ? planBeside(...both, alone)?.heldBytes : undefined };
}

async function describe(store: Store, model: string, { device }: PlanRequest["hardware"]): Promise<PlannedModel> {
  const entry = hubSource(model)?.entry;
  const path = await store.locate(model, device).catch((error: Error) => (entry ? undefined : Promise.reject(error)));
  if (path === undefined) return catalogued(entry!);
  try {
    const outline = await outlineOf(path);
    if (device === "cpu" && outline.llamaCppObstacle) throw new Error(outline.llamaCppObstacle);
    return outline;
  } catch (error) {
    throw explain(`Cannot use ${model}`, error);
  }
}

import { Gpu } from "../../../kernels/gpu.ts";
import { Random } from "../../seeded/random.ts";
import { attentionChecks } from "./attention.ts";
import type { Check } from "./check.ts";
import { expertChecks } from "./experts.ts";
import { linearChecks } from "./linear.ts";
import { mambaChecks } from "./mamba.ts";
import { samplerChecks } from "./sampler.ts";

export const CHECKS: Check[] = [...linearChecks, ...attentionChecks, ...samplerChecks, ...expertChecks, ...mambaChecks];

/** The device once for each set of kernels that it can run, by name. */
export function variantsOf(gpu: Gpu): Map<string, Gpu> {
  const variants = new Map([["portable", new Gpu(gpu.device, { subgroups: false })]]);
  return gpu.abilities.subgroups ? variants.set("subgroups", gpu) : variants;
}

/** Runs one check. A WebGPU error fails it too, and explains more than the wrong numbers that follow. */
export async function runCheck(check: Check, gpu: Gpu): Promise<void> {
  gpu.device.pushErrorScope("validation");
  await check.run(gpu, new Random(CHECKS.indexOf(check))).finally(async () => {
    const error = await gpu.device.popErrorScope();
    if (error) throw new Error(error.message);
  });
}

import { openGpu } from "../../../engine/gpu/adapter.ts";
import { CHECKS, runCheck, variantsOf } from "../checks/all.ts";
import { shortfallOf } from "../shortfall.ts";

export interface CheckResult {
  variant: string;
  name: string;
  /** Absent if it passed. */
  error?: string;
}

export async function* checks(): AsyncGenerator<CheckResult> {
  for (const [variant, gpu] of variantsOf(await openGpu())) {
    for (const check of CHECKS) {
      const error = await runCheck(check, gpu).then(
        () => undefined,
        (thrown) => shortfallOf(thrown).message,
      );
      yield { variant, name: check.name, error };
    }
  }
}

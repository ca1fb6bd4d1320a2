import { afterAll, describe, expect, test } from "vitest";
import { CHECKS, runCheck, variantsOf } from "../../bench/gpu/checks/all.ts";
import { openGpu } from "../../engine/gpu/adapter.ts";

const gpu = await openGpu();
const variants = variantsOf(gpu);
afterAll(() => gpu.device.destroy());

test("the adapter runs every set of kernels", () => {
  expect([...variants.keys()]).toEqual(["portable", "subgroups"]);
});

describe.each([...variants])("%s kernels match the reference", (_, variant) => {
  for (const check of CHECKS) test(check.name, () => expect(runCheck(check, variant)).resolves.toBeUndefined());
});

import { statSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { chooseHardware, findHardware } from "../../engine/service/hardware.ts";
import { prepareLoad } from "../../engine/service/loaded-model.ts";
import { usableBytes } from "../../engine/service/memory-plan.ts";
import { loadRequest, planFor } from "../../engine/service/planner.ts";
import { Store } from "../../engine/store/store.ts";
import { STARTER_GGUF } from "../support/models.ts";
import { folderWith } from "../support/sandbox.ts";

vi.mock("../../engine/service/hardware.ts", { spy: true });

function onCard(memoryBytes) {
  const hardware = chooseHardware("auto", { name: "", vendor: "nvidia", isSoftware: false, memoryBytes }, 0);
  vi.mocked(findHardware).mockResolvedValue(hardware);
  const store = new Store(folderWith());
  return { store, usable: usableBytes(hardware), plan: (choice) => planFor(store, { device: "auto", ...choice }) };
}

test("a chat model leaves room for the completion model, unless the two cannot fit at all", async () => {
  const { plan, usable } = onCard(24 * 2 ** 30);
  const [model, beside] = ["devstral-small-2", "qwen2.5-coder-1.5b"];
  const [alone, together, completer] = await Promise.all(
    [{ model }, { model, beside }, { model: beside, short: true }].map(plan),
  );
  expect(together.context).toBeLessThan(alone.context);
  expect(together.bytes + completer.bytes).toBeLessThanOrEqual(usable);
  expect(await plan({ model, beside: "codestral-22b" })).toEqual(alone);
  expect(await plan({ model, beside: "/no/such.gguf" })).toEqual(alone);
  await expect(plan({ model: "devstral-2", beside })).rejects.toThrow(/needs 7\d.* GB of memory/);
});

test("the plan that is shown is the one that is loaded", async () => {
  const { plan, store } = onCard(1.2e9);
  const choice = { model: STARTER_GGUF, beside: "smollm2-135m", device: "auto" };
  const shown = await plan(choice);
  expect(shown).not.toEqual(await plan({ model: STARTER_GGUF }));
  expect((await prepareLoad(await loadRequest(store, choice))).plan).toEqual(shown);
});

test("the catalogue's plan of the starter is that of its file", async () => {
  const { plan } = onCard(2 ** 33);
  const [listed, real] = [await plan({ model: "smollm2-135m" }), await plan({ model: STARTER_GGUF })];
  expect([listed.context, listed.bytes - 145e6]).toEqual([real.context, real.bytes - statSync(STARTER_GGUF).size]);
});

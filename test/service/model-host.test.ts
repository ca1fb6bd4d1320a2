import { expect, test, vi } from "vitest";
import { findHardware } from "../../engine/service/hardware.ts";
import { ModelHost } from "../../engine/service/model-host.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const request = { name: "tiny", path: await writeTinyModel(), hardware: await findHardware("gpu"), context: 128 };
const STEP = { sequence: 0, position: 0, tokens: [300, 301], predictions: 1 };
const use = (host, job, changes) => host.use({ ...request, ...changes }, new AbortController().signal, () => {}, job);
const deviceOf = (host, changes) => use(host, async ({ device }) => device, changes);

test("a lost device is replaced, and the answer stays the same", async () => {
  const host = new ModelHost();
  const first = await deviceOf(host);
  const answer = await first.run(STEP);
  expect(await deviceOf(host)).toBe(first);

  await first.dispose();
  await expect(first.run(STEP)).rejects.toThrow(/device was lost/);
  expect(await use(host, ({ device }) => device.run(STEP))).toEqual(answer);
});

test("an idle model is freed, but not one that is in use", async () => {
  const host = new ModelHost(50);
  const device = await use(host, async ({ device }) => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    await device.run(STEP);
    return device;
  });
  await vi.waitUntil(() => device.failure, { timeout: 10_000 });
  expect(await deviceOf(host)).not.toBe(device);
});

test("another model waits for the running job", async () => {
  const [host, events] = [new ModelHost(), []];
  const slow = use(host, async ({ device }) => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    await device.run(STEP);
    events.push("first ended");
  });
  await Promise.all([slow, use(host, async () => events.push("second began"), { context: 256 })]);
  expect(events).toEqual(["first ended", "second began"]);
});

test("a request that is refused leaves the loaded model alone", async () => {
  const host = new ModelHost();
  const device = await deviceOf(host);
  await expect(deviceOf(host, { path: "package.json" })).rejects.toThrow(/not a GGUF file/);
  await expect(deviceOf(host, { context: 1e6 })).rejects.toThrow(/trained on 4096/);
  expect(await deviceOf(host)).toBe(device);
});

import { setTimeout } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { Scheduler } from "../../engine/decode/scheduler.ts";
import { findHardware } from "../../engine/service/hardware.ts";
import { prepareLoad } from "../../engine/service/loaded-model.ts";
import { usableBytes } from "../../engine/service/memory-plan.ts";
import { ModelHost } from "../../engine/service/model-host.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const onGpu = { name: "tiny", path: await writeTinyModel(), hardware: await findHardware("gpu"), context: 128 };
const STEP = { sequence: 0, position: 0, tokens: [300, 301], predictions: 1 };
const useOnGpu = (host, job, changes) =>
  host.use({ ...onGpu, ...changes }, new AbortController().signal, () => {}, job);
const deviceOf = (host, changes) => useOnGpu(host, async ({ device }) => device, changes);

test("a lost device is replaced, and the answer stays the same", async () => {
  const host = new ModelHost();
  const first = await deviceOf(host);
  const answer = await first.run(STEP);
  expect(await deviceOf(host)).toBe(first);

  await first.dispose();
  await expect(first.run(STEP)).rejects.toThrow(/device was lost/);
  expect(await useOnGpu(host, ({ device }) => device.run(STEP))).toEqual(answer);
});

test("an idle model is freed, but not one that is in use", async () => {
  const host = new ModelHost(50);
  const device = await useOnGpu(host, async ({ device }) => {
    await setTimeout(200);
    await device.run(STEP);
    return device;
  });
  await vi.waitUntil(() => device.failure, { timeout: 10_000 });
  expect(await deviceOf(host)).not.toBe(device);
});

describe("several models", async () => {
  // On the CPU, where a load compiles nothing.
  const request = { ...onGpu, hardware: await findHardware("cpu") };
  const use = (host, job, changes) => useOnGpu(host, job, { ...request, ...changes });
  const deviceOf = (host, changes) => use(host, async ({ device }) => (vi.spyOn(device, "dispose"), device), changes);
  const [second, third] = [{ path: await writeTinyModel() }, { path: await writeTinyModel() }];
  const { bytes } = (await prepareLoad(request, new Scheduler())).plan;
  /** Hardware that holds `count` tiny models, and no more. */
  const roomFor = (count) => {
    const share = usableBytes(request.hardware) / request.hardware.memoryBytes;
    return { hardware: { ...request.hardware, memoryBytes: ((count + 0.5) * bytes) / share } };
  };
  /** A job that runs until it is told to end. */
  async function occupy(host, changes) {
    const [started, ended] = [Promise.withResolvers(), Promise.withResolvers()];
    const job = async ({ device }) => (
      vi.spyOn(device, "dispose"),
      started.resolve(device),
      await ended.promise,
      device.run(STEP)
    );
    const running = use(host, job, changes);
    return { device: await started.promise, end: () => (ended.resolve(), running) };
  }

  test("stay loaded while they fit, and then the least recent goes", async () => {
    const [host, room] = [new ModelHost(), roomFor(2)];
    const [a, b] = [await deviceOf(host, room), await deviceOf(host, { ...room, ...second })];
    expect(await deviceOf(host, { ...room, ...second })).toBe(b);
    expect(await deviceOf(host, room)).toBe(a);

    await deviceOf(host, { ...room, ...third });
    expect(b.dispose).toHaveBeenCalledOnce();
    expect(await deviceOf(host, room)).toBe(a);
  });

  test("leave one that is at work alone, if an idle one can go", async () => {
    const [host, room] = [new ModelHost(), roomFor(2)];
    const chat = await occupy(host, room);
    const idle = await deviceOf(host, { ...room, ...second });
    await deviceOf(host, { ...room, ...third });
    expect(idle.dispose).toHaveBeenCalledOnce();
    expect(await chat.end()).toHaveLength(1);
  });

  test("that do not fit wait for the running job, and hold up nobody meanwhile", async () => {
    const [host, room, events] = [new ModelHost(), roomFor(1), []];
    const chat = await occupy(host, room);
    const cancel = new AbortController();
    const abandoned = host.use({ ...request, ...room, ...third }, cancel.signal, vi.fn(), vi.fn());
    const waiting = use(host, async () => events.push("second began"), { ...room, ...second });
    await setTimeout(200);
    cancel.abort();
    await expect(abandoned).rejects.toThrow(/aborted/);
    expect(await deviceOf(host, room)).toBe(chat.device);

    events.push("first ending");
    await Promise.all([chat.end(), waiting]);
    expect(events).toEqual(["first ending", "second began"]);
  });

  test("take turns by the step, so a completion ends within another model's long answer", async () => {
    const [host, cancel, order] = [new ModelHost(), new AbortController(), []];
    const generate = (changes, job) =>
      use(host, ({ decoder }) => decoder.generate({ prompt: [300, 301], signal: cancel.signal, ...job }), changes);
    await deviceOf(host, second);
    const chat = generate({}, { maxTokens: 120, priority: "background", onOutput: () => order.push("chat") });
    await vi.waitUntil(() => order.length > 0, { interval: 1, timeout: 60_000 });
    await generate(second, { maxTokens: 4, priority: "interactive", onOutput: () => order.push("completion") });
    cancel.abort();
    await expect(chat).rejects.toThrow(/aborted/);
    expect(order.slice(order.indexOf("completion")).slice(0, 4)).toEqual(Array(4).fill("completion"));
  });

  test("a file is removed only after its jobs have ended and it has been freed", async () => {
    const [host, remove] = [new ModelHost(), vi.fn()];
    const [chat, other] = [await occupy(host), await deviceOf(host, second)];
    const removal = host.without(request.path, new AbortController().signal, remove);
    expect(await deviceOf(host, second)).toBe(other);
    expect(remove).not.toHaveBeenCalled();
    await Promise.all([chat.end(), removal]);
    expect(remove).toHaveBeenCalledOnce();
    expect(chat.device.dispose).toHaveBeenCalledOnce();
  });

  test("a model that was loaded for completions is loaded again for a chat, and then serves both", async () => {
    const [host, path] = [new ModelHost(), await writeTinyModel({ config: { trainedContext: 8192 } })];
    const device = (short) => deviceOf(host, { path, context: undefined, short });
    const [short, long] = [await device(true), await device(false)];
    expect([short.options.context, long.options.context]).toEqual([4096, 8192]);
    expect(await device(true)).toBe(long);
  });
});

test("a request that is refused leaves the loaded model alone", async () => {
  const host = new ModelHost();
  const device = await deviceOf(host);
  await expect(deviceOf(host, { path: "package.json" })).rejects.toThrow(/not a GGUF file/);
  await expect(deviceOf(host, { context: 1e6 })).rejects.toThrow(/trained on 4096/);
  expect(await deviceOf(host)).toBe(device);
});

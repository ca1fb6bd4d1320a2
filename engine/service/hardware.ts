import { execFile } from "node:child_process";
import { totalmem } from "node:os";
import { promisify } from "node:util";
import { adapterName, requestAdapter } from "../gpu/adapter.ts";
import type { DevicePreference, Survey } from "./protocol.ts";

export interface Hardware extends Pick<Survey, "device" | "adapter" | "reason" | "memoryBytes"> {
  /** The largest model that should complete quickly here, and leave room for the user's other work. */
  budgetBytes: number;
  /** The memory for which the recommended models are planned. */
  roomBytes: number;
}

export interface Adapter {
  name: string;
  vendor: string;
  isSoftware: boolean;
  /** The card's own memory, if it has some and tells. */
  memoryBytes?: number;
}

let probed: Promise<Adapter | Error> | undefined;

export async function findHardware(preference: DevicePreference): Promise<Hardware> {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  // With "cpu" no driver is loaded, so that setting also gets round one that crashes.
  const adapter = preference === "cpu" ? undefined : await (probed ??= probe().catch((error: Error) => error));
  return chooseHardware(preference, adapter, memory);
}

/** `adapter` is what a probe found, or why it found nothing. */
export function chooseHardware(
  preference: DevicePreference,
  adapter: Adapter | Error | undefined,
  systemBytes: number,
): Hardware {
  const roomBytes = room(undefined, systemBytes);
  const cpu = { device: "cpu", adapter: null, memoryBytes: systemBytes, budgetBytes: 0, roomBytes } as const;
  if (adapter === undefined) return { ...cpu, reason: "the CPU was asked for" };
  if (adapter instanceof Error) {
    const reason = adapter.message.split("\n")[0]!;
    if (preference === "gpu") throw new Error(`Cannot use the GPU: ${reason}. Choose the device "auto" or "cpu".`);
    return { ...cpu, reason };
  }
  if (adapter.isSoftware && preference === "auto") {
    return {
      ...cpu,
      adapter: adapter.name,
      reason: "the only adapter is a software one, which is slower than the CPU",
    };
  }
  return {
    device: "gpu",
    adapter: adapter.name,
    reason: preference === "gpu" ? "the GPU was asked for" : "there is a hardware adapter",
    memoryBytes: adapter.memoryBytes ?? systemBytes,
    budgetBytes: budget(adapter, systemBytes),
    roomBytes: room(adapter, systemBytes),
  };
}

function budget({ isSoftware, vendor, memoryBytes }: Adapter, systemBytes: number): number {
  if (isSoftware) return 0;
  if (memoryBytes !== undefined) return 0.6 * memoryBytes;
  // Apple's bandwidth grows with its memory. Any other adapter may be an integrated one, too slow for a large model.
  return Math.min(systemBytes / 5, vendor === "apple" ? Infinity : 2 * 2 ** 30);
}

/** A plan fills three quarters of this, so half of the system's memory stays with the user's other work. */
function room(adapter: Adapter | undefined, systemBytes: number): number {
  if (adapter?.memoryBytes !== undefined) return adapter.memoryBytes;
  // On a CPU or an integrated GPU, speed runs out first.
  const quick = adapter === undefined || adapter.isSoftware ? 8e9 : adapter.vendor === "apple" ? Infinity : 13e9;
  return Math.min((2 / 3) * systemBytes, quick);
}

async function probe(): Promise<Adapter> {
  const adapter = await requestAdapter();
  const { vendor, isFallbackAdapter } = adapter.info;
  const memoryBytes = vendor === "nvidia" ? await nvidiaMemory() : undefined;
  return { name: adapterName(adapter), vendor, isSoftware: isFallbackAdapter, memoryBytes };
}

/** WebGPU does not tell a card's memory. */
async function nvidiaMemory(): Promise<number | undefined> {
  const query = ["--query-gpu=memory.total", "--format=csv,noheader,nounits"];
  const run = promisify(execFile)("nvidia-smi", query, { timeout: 5000, windowsHide: true });
  const { stdout } = await run.catch(() => ({ stdout: "" }));
  const mebibytes = Math.max(...stdout.split("\n").map(Number));
  return mebibytes > 0 ? mebibytes * 2 ** 20 : undefined;
}

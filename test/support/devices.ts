import { CpuDevice } from "../../engine/cpu/cpu-device.ts";
import type { Device, DeviceOptions, Step } from "../../engine/device.ts";
import { openGpu } from "../../engine/gpu/adapter.ts";
import { GpuDevice } from "../../engine/gpu/gpu-device.ts";
import type { ModelFile } from "../../engine/store/model-file.ts";
import { Gpu } from "../../kernels/gpu.ts";
import { Readback } from "../../kernels/readback.ts";

export interface GpuSetup {
  /** These two stand in for a lesser adapter. */
  portable?: boolean;
  maxBindingBytes?: number;
  wrap?: (device: GPUDevice) => GPUDevice;
}

export async function loadOnGpu(file: ModelFile, options: DeviceOptions, setup: GpuSetup = {}) {
  const { portable, maxBindingBytes, wrap = (device) => device } = setup;
  const { device: webgpu, abilities } = await openGpu();
  const gpu = new Gpu(wrap(webgpu), portable ? { subgroups: false } : abilities, maxBindingBytes);
  const device = await GpuDevice.load(gpu, file, options);
  const readback = new Readback(gpu, device.logits);
  /** Those of the last step's first prediction. */
  const logits = async () => new Float32Array(await readback.read(file.config.vocabulary * 4));
  return { gpu, device, logits, [Symbol.asyncDispose]: () => device.dispose() };
}

export const DEVICES: Record<string, (file: ModelFile, options: DeviceOptions) => Promise<Device>> = {
  WebGPU: async (file, options) => (await loadOnGpu(file, options)).device,
  CPU: (file, options) => CpuDevice.load(file.path, options),
};

/** The same device, with some members replaced. */
export function altered(device: Device, changes: Partial<Device>): Device {
  return new Proxy(device, {
    get(_, name: keyof Device) {
      const member = changes[name] ?? device[name];
      return typeof member === "function" ? member.bind(device) : member;
    },
  });
}

export async function nextTokens(device: Device, step: Step): Promise<number[]> {
  return (await device.run(step)).map(({ token }) => token);
}

/** NaN if any value is, so that no bound on it holds. */
export function largestDifference(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Array.from(a, (value, i) => Math.abs(value - b[i]!)).reduce((x, y) => Math.max(x, y));
}

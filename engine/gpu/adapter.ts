import { Gpu } from "../../kernels/gpu.ts";

// Every kernel bounds its own accesses and initializes its own workgroup memory, so Dawn's guards would only cost time.
const TOGGLES = [
  "enable-dawn-features=disable_robustness,disable_workgroup_init,disable_polyfills_on_integer_div_and_mod,use_dxc",
  "disable-dawn-features=timestamp_quantization",
];
const WANTED_FEATURES: GPUFeatureName[] = ["subgroups", "timestamp-query"];
const WORKGROUP_MEMORY = 32 * 1024;

// Never released: Dawn crashes if this is collected while a device lives.
let dawn: Promise<GPU> | undefined;

async function loadDawn(): Promise<GPU> {
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals);
  return create(TOGGLES);
}

/** The best adapter, which may be a software one. Throws with the reason if there is none that the kernels run on. */
export async function requestAdapter(): Promise<GPUAdapter> {
  const adapter = await (await (dawn ??= loadDawn())).requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("no Vulkan, Metal or Direct3D 12 driver offers a WebGPU adapter");
  if (adapter.limits.maxComputeWorkgroupStorageSize < WORKGROUP_MEMORY) {
    throw new Error(`${adapterName(adapter)} has less than the 32 KiB of workgroup memory that the kernels need`);
  }
  return adapter;
}

export function adapterName({ info }: GPUAdapter): string {
  return `${info.device} (${info.description})`;
}

/** A new device on a new adapter, since an adapter gives only one. */
export async function openGpu(): Promise<Gpu> {
  const adapter = await requestAdapter();
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredFeatures: WANTED_FEATURES.filter((feature) => adapter.features.has(feature)),
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize: WORKGROUP_MEMORY },
  });
  return new Gpu(device);
}

/** A shader before compilation: WGSL files in order, and the constants that specialize them. */
export interface Shader {
  sources: readonly string[];
  constants: Record<string, number | boolean>;
}

/** A compiled shader with its buffers bound, ready to be dispatched any number of times. */
export interface Kernel {
  name: string;
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
}

/** The optional WebGPU features that kernels may use. With none of them, the portable variants run. */
export interface Abilities {
  subgroups: boolean;
}

interface Program {
  bindings: { name: string; binding: number }[];
  layout: GPUBindGroupLayout;
  pipeline: Promise<GPUComputePipeline>;
}

const BINDING = /@binding\((\d+)\) var<([\w, ]+)> (\w+)/g;
const BINDING_TYPES: Record<string, GPUBufferBindingType> = {
  uniform: "uniform",
  storage: "read-only-storage",
  "storage, read_write": "storage",
};

/** A WebGPU device as the kernels use it. Each distinct shader is compiled once, however many layers share it. */
export class Gpu {
  private readonly programs = new Map<string, Program>();

  constructor(
    readonly device: GPUDevice,
    readonly abilities: Abilities = { subgroups: device.features.has("subgroups") },
    readonly maxBindingBytes: number = Math.min(device.limits.maxStorageBufferBindingSize, 2 ** 30),
  ) {}

  storage(label: string, bytes: number): GPUBuffer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return this.device.createBuffer({ label, size: roundUp(bytes, 16), usage });
  }

  uniform(label: string): GPUBuffer {
    return this.device.createBuffer({ label, size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  }

  upload(label: string, data: ArrayBufferView): GPUBuffer {
    const buffer = this.storage(label, data.byteLength);
    this.write(buffer, data);
    return buffer;
  }

  write(buffer: GPUBuffer, data: ArrayBufferView, byteOffset: number = 0): void {
    this.device.queue.writeBuffer(buffer, byteOffset, data.buffer, data.byteOffset, data.byteLength);
  }

  /** Compiles `shader` and binds `buffers` to the WGSL variables of the same names. */
  async kernel(name: string, shader: Shader, buffers: Record<string, GPUBuffer>): Promise<Kernel> {
    const constants = Object.entries(shader.constants).map(([key, value]) => `const ${key} = ${value};`);
    const code = [...shader.sources, ...constants].join("\n");
    const program = this.programs.get(code) ?? this.compile(name, code);
    const entries = program.bindings.map(({ name, binding }) => ({ binding, resource: { buffer: buffers[name]! } }));
    const bindGroup = this.device.createBindGroup({ label: name, layout: program.layout, entries });
    return { name, bindGroup, pipeline: await program.pipeline };
  }

  private compile(label: string, code: string): Program {
    const bindings = [...code.matchAll(BINDING)].map(([, binding, space, name]) => ({
      name: name!,
      binding: Number(binding),
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type: BINDING_TYPES[space!] },
    }));
    const layout = this.device.createBindGroupLayout({ entries: bindings });
    const pipeline = this.device.createComputePipelineAsync({
      label,
      layout: this.device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: this.device.createShaderModule({ label, code }) },
    });
    const program = { bindings, layout, pipeline };
    this.programs.set(code, program);
    return program;
  }
}

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

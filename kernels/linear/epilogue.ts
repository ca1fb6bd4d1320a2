import type { Shader } from "../gpu.ts";
import silu from "../silu.wgsl";
import add from "./epilogues/add.wgsl";
import store from "./epilogues/store.wgsl";
import swiglu from "./epilogues/swiglu.wgsl";

/** What a linear kernel does with its results: WGSL that defines `fn finish(token, row, results: vec2f)`. */
export interface Epilogue extends Shader {
  buffers: Record<string, GPUBuffer>;
}

export function storeTo(output: GPUBuffer): Epilogue {
  return { sources: [store], constants: {}, buffers: { output } };
}

export function addTo(output: GPUBuffer): Epilogue {
  return { sources: [add], constants: {}, buffers: { output } };
}

/** Stores silu(gate) * up, for a matrix whose rows alternate between the two. */
export function swigluTo(output: GPUBuffer): Epilogue {
  return { sources: [silu, swiglu], constants: { INTERLEAVED: true }, buffers: { output } };
}

/** Multiplies `output` by silu(gate), for a gate that cannot be interleaved with its `up`. */
export function gateOnto(output: GPUBuffer): Epilogue {
  return { sources: [silu, swiglu], constants: { INTERLEAVED: false }, buffers: { output } };
}

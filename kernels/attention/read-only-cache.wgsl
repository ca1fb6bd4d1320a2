// The cache, for prefill. Many workgroups read each key, and GPUs keep read-only memory closer at hand.

@group(0) @binding(5) var<storage> keys: array<vec4u>;
@group(0) @binding(6) var<storage> values: array<u32>;

// store.wgsl has done it.
fn store_newest(end: u32, kv_head: u32, lane: u32) {}

// The tokens that one pass works on. Mirrors `BatchShape` in batch.ts.
struct Batch {
  tokens: u32,
  position: u32,
  input_start: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;

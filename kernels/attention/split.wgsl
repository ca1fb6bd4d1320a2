// How the range of keys is shared out between workgroups.
struct Split {
  count: u32,
  keys: u32,
}

@group(0) @binding(1) var<uniform> split: Split;
@group(0) @binding(2) var<storage, read_write> partials: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> output: array<vec2f>;

// A partial result is a head's unnormalized output, followed by its highest score and its sum of weights.
fn partial_start(query: u32, part: u32) -> u32 {
  return (query * split.count + part) * (PAIRS + 1);
}

// Below every real score. WGSL has no infinity.
const NO_SCORE = -1e20;

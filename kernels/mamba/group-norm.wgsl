// RMSNorm in place, over each group of a token's values apart.

const LANES = 64;
const SIZE = INNER / GROUPS;

@group(0) @binding(1) var<storage> gains: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

var<workgroup> partials: array<f32, LANES>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = id.x * SIZE;
  let token_start = id.y * INNER;
  var own = 0.0;
  for (var i = first + lane; i < first + SIZE; i += LANES) {
    own = fma(output[token_start + i], output[token_start + i], own);
  }
  partials[lane] = own;
  workgroupBarrier();

  var squares = 0.0;
  for (var other = 0u; other < LANES; other++) {
    squares += partials[other];
  }
  let scale = inverseSqrt(squares / SIZE + EPSILON);
  for (var i = first + lane; i < first + SIZE; i += LANES) {
    output[token_start + i] *= scale * gains[i];
  }
}

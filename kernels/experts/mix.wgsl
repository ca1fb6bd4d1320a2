// Adds to each token the results of its picks, by their shares. Experts run side by side, so they cannot add their own.

@group(0) @binding(1) var<storage> shares: array<f32>;
@group(0) @binding(2) var<storage> results: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let quad = id.x;
  let token = id.y;
  if quad < QUADS {
    var sum = vec4f();
    for (var pick = token * PICKS; pick < (token + 1) * PICKS; pick++) {
      sum += shares[pick] * results[pick * QUADS + quad];
    }
    output[token * QUADS + quad] += sum;
  }
}

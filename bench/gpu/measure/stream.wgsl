// Reads a buffer once and does next to nothing else. Neighbouring lanes read neighbouring 16 bytes.

@group(0) @binding(0) var<storage> data: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = group.x * LANES * LOADS + lane;
  var sum = vec4u();
  for (var load = 0u; load < LOADS; load++) {
    sum += data[first + load * LANES];
  }
  sums[group.x * LANES + lane] = sum.x + sum.y + sum.z + sum.w;
}

// A few heads in workgroup memory. The four components of a vec4f are always four heads, called rows.

alias Rows = array<vec4f, QUADS>;

@group(0) @binding(4) var<storage> qkv: array<vec2f>;

var<workgroup> tile: array<Rows, HEAD_SIZE>;

// Spreads each row's outliers over its dimensions, so that one scale suits them all. This Hadamard transform keeps dot
// products, and is its own inverse. Also a barrier, whether or not the cache needs the rest.
fn spread_tile(lane: u32) {
  workgroupBarrier();
  for (var stride = 1u; QUANTIZED && PAIRS % stride == 0; stride *= 2) {
    let low = lane / stride * stride * 2 + lane % stride;
    for (var quad = 0u; quad < QUADS; quad++) {
      let a = tile[low][quad] * sqrt(0.5);
      let b = tile[low + stride][quad] * sqrt(0.5);
      tile[low][quad] = a + b;
      tile[low + stride][quad] = a - b;
    }
    workgroupBarrier();
  }
}

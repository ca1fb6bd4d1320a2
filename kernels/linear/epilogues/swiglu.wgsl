// silu(gate) * up. With INTERLEAVED, rows alternate between the two. Otherwise they are all gates, and the output
// already holds `up`.

@group(0) @binding(4) var<storage, read_write> output: array<f32>;

fn finish(token: u32, row: u32, results: vec2f) {
  let at = token * WIDTH + row;
  if INTERLEAVED {
    output[at / 2] = silu(results.x) * results.y;
  } else {
    output[at] *= silu(results.x);
    output[at + 1] *= silu(results.y);
  }
}

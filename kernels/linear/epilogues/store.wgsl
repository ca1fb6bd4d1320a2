@group(0) @binding(4) var<storage, read_write> output: array<f32>;

fn finish(token: u32, row: u32, results: vec2f) {
  output[token * WIDTH + row] = results.x;
  // A vocabulary may have an odd size.
  if row + 1 < WIDTH {
    output[token * WIDTH + row + 1] = results.y;
  }
}

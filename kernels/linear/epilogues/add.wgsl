@group(0) @binding(4) var<storage, read_write> output: array<vec2f>;

fn finish(token: u32, row: u32, results: vec2f) {
  output[(token * WIDTH + row) / 2] += results;
}

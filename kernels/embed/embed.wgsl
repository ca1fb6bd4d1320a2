// Decodes each token's row of the embedding matrix, if it lies in this part.

@group(0) @binding(2) var<storage> ids: array<u32>;
@group(0) @binding(3) var<storage, read_write> output: array<mat4x4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let span = id.x;
  let token = id.y;
  // An id below this part wraps around to a row past its end.
  let row = ids[token] - FIRST_ROW;
  if span < SPANS && row < ROWS {
    output[token * SPANS + span] = read_weights(row, span);
  }
}

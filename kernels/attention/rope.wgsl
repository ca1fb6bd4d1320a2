// The epilogue of the stacked query, key and value projections: adds the bias, and rotates queries and keys.

@group(0) @binding(4) var<storage> bias: array<vec2f>;
// A cosine and a sine for queries, then for keys. They differ where a model scales its queries by their position.
@group(0) @binding(5) var<storage> rotations: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> qkv: array<vec2f>;

fn finish(token: u32, row: u32, results: vec2f) {
  let head = row / HEAD_SIZE;
  let pair = row / 2 % PAIRS;
  let x = results + bias[row / 2];
  let turns = rotations[token * PAIRS + pair];
  let turn = select(turns.zw, turns.xy, head < HEADS);
  let rotated = vec2f(x.x * turn.x - x.y * turn.y, x.x * turn.y + x.y * turn.x);
  qkv[qkv_pair(token, head, pair)] = select(x, rotated, head < HEADS + KV_HEADS);
}

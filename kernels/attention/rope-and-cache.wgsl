// The epilogue of the stacked query, key and value projections: adds the bias, rotates queries and keys, and writes
// keys and values straight into the cache.

@group(0) @binding(4) var<storage> bias: array<vec2f>;
@group(0) @binding(5) var<storage> rotations: array<vec2f>;
@group(0) @binding(6) var<storage, read_write> queries: array<vec2f>;
@group(0) @binding(7) var<storage, read_write> keys: array<u32>;
@group(0) @binding(8) var<storage, read_write> values: array<u32>;

fn finish(token: u32, row: u32, results: vec2f) {
  let head = row / HEAD_SIZE;
  let pair = row / 2 % PAIRS;
  let slot = batch.cache_start + batch.position + token;
  let x = results + bias[row / 2];
  let turn = rotations[token * PAIRS + pair];
  let rotated = vec2f(x.x * turn.x - x.y * turn.y, x.x * turn.y + x.y * turn.x);

  if head < HEADS {
    queries[(token * HEADS + head) * PAIRS + pair] = rotated;
  } else if head < HEADS + KV_HEADS {
    keys[key_octet(slot, head - HEADS, pair / 4) * 4 + pair % 4] = narrow(rotated);
  } else {
    values[value_pair(slot, head - HEADS - KV_HEADS, pair)] = narrow(x);
  }
}

// Packing a number past f16's range is undefined.
fn narrow(x: vec2f) -> u32 {
  return pack2x16float(clamp(x, vec2f(-65504), vec2f(65504)));
}

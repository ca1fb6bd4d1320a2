// Any number of tokens. A workgroup makes a tile of 64 rows by 64 tokens, 32 columns at a time: its 128 lanes each load
// one span of weights and one of input, then each multiplies 8 rows by 4 tokens in registers.

const TILE = 64;
const ROW_LANES = 8;
const TOKEN_LANES = 16;

// Both are [4 columns][slot]. Even rows take the first 32 slots and odd rows the rest, to avoid bank conflicts.
var<workgroup> weight_tile: array<array<vec4f, TILE>, 8>;
var<workgroup> input_tile: array<array<vec4f, TILE>, 8>;
var<workgroup> loader_squares: array<f32, 2 * TILE>;

@compute @workgroup_size(ROW_LANES * TOKEN_LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  // Tokens vary fastest in the grid, so workgroups that run together share their weights in the cache.
  let task = find_task(group.x * TILE, group.z);
  let first_row = group.y * TILE;
  if is_idle(task, first_row) {
    return;
  }

  let slot = lane / 2;
  let side = lane % 2;
  let row_lane = lane % ROW_LANES;
  let token_lane = lane / ROW_LANES;
  let loaded_row = task.first_row + first_row + slot % 32 * 2 + slot / 32;
  let input_start = find_input(task, slot);

  // For each of four pairs of rows, the sums of four tokens.
  var even: array<vec4f, 4>;
  var odd: array<vec4f, 4>;
  var squares = 0.0;

  for (var first_span = 0u; first_span < SPANS; first_span += 2) {
    let w = read_weights(loaded_row, min(first_span + side, SPANS - 1));
    let x = read_input(input_start, first_span + side);
    squares += x.squares;
    workgroupBarrier();
    for (var quarter = 0u; quarter < 4; quarter++) {
      weight_tile[side * 4 + quarter][slot] = w[quarter];
      input_tile[side * 4 + quarter][slot] = x.values[quarter];
    }
    workgroupBarrier();

    for (var step = 0u; step < 8; step++) {
      let columns = transpose(mat4x4f(
        input_tile[step][token_lane],
        input_tile[step][token_lane + TOKEN_LANES],
        input_tile[step][token_lane + 2 * TOKEN_LANES],
        input_tile[step][token_lane + 3 * TOKEN_LANES],
      ));
      for (var pair = 0u; pair < 4; pair++) {
        even[pair] = add_product(even[pair], columns, weight_tile[step][pair * ROW_LANES + row_lane]);
        odd[pair] = add_product(odd[pair], columns, weight_tile[step][pair * ROW_LANES + row_lane + 32]);
      }
    }
  }

  loader_squares[lane] = squares;
  workgroupBarrier();
  for (var i = 0u; i < 4; i++) {
    let token = i * TOKEN_LANES + token_lane;
    let token_squares = loader_squares[token * 2] + loader_squares[token * 2 + 1];
    for (var pair = 0u; pair < 4; pair++) {
      let row = first_row + (pair * ROW_LANES + row_lane) * 2;
      emit(task, token, row, vec2f(even[pair][i], odd[pair][i]), token_squares);
    }
  }
}

fn add_product(sums: vec4f, columns: mat4x4f, w: vec4f) -> vec4f {
  return fma(columns[3], w.wwww, fma(columns[2], w.zzzz, fma(columns[1], w.yyyy, fma(columns[0], w.xxxx, sums))));
}

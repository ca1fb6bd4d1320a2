// The selective scan, with the skip connection and the gate. A workgroup keeps 32 rows of the state in registers while
// the tokens pass, so the state is read and written once a step. Each row is cut into slices, and lanes that run
// together have the same slice, so they share each load of B and C. Slices are summed once for a tile of tokens.

const ROWS = 32;
const TILE = 8;
const QUADS = STATE_SIZE / 4 / SLICES;

@group(0) @binding(3) var<storage> convolved: array<vec4f>;
@group(0) @binding(4) var<storage> dt: array<f32>;
@group(0) @binding(5) var<storage> a: array<f32>;
@group(0) @binding(6) var<storage> d: array<f32>;
// A slot's state is [four of its dimensions][row], so that neighbouring lanes load neighbouring quads.
@group(0) @binding(7) var<storage, read_write> slots: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> output: array<f32>;

var<workgroup> partials: array<array<array<f32, ROWS>, SLICES>, TILE>;

@compute @workgroup_size(ROWS, SLICES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) lane: vec3u) {
  // Lanes past the end repeat the last row, and write nothing.
  let is_real = id.x < INNER;
  let row = min(id.x, INNER - 1);
  let head = row / (INNER / HEADS);
  let group = head / (HEADS / GROUPS);
  let first_quad = lane.y * QUADS;
  let rate = a[head];

  var state: array<vec4f, QUADS>;
  if transition.source != NO_SLOT {
    for (var quad = 0u; quad < QUADS; quad++) {
      state[quad] = slots[in_state(transition.source, first_quad + quad, row)];
    }
  }

  let tokens = transition.replayed + batch.tokens;
  for (var first = 0u; first < tokens; first += TILE) {
    let end = min(first + TILE, tokens);
    for (var token = first; token < end; token++) {
      if token == transition.settled && is_real {
        for (var quad = 0u; quad < QUADS; quad++) {
          slots[in_state(transition.destination, first_quad + quad, row)] = state[quad];
        }
      }

      let step = dt[token * HEADS + head];
      let decay = vec4f(exp(step * rate));
      let drive = step * read_x(token, row);
      let b = (token * CHANNELS + INNER + group * STATE_SIZE) / 4 + first_quad;
      let c = b + GROUPS * STATE_SIZE / 4;
      var y = vec4f();
      for (var quad = 0u; quad < QUADS; quad++) {
        state[quad] = fma(state[quad], decay, drive * convolved[b + quad]);
        y = fma(state[quad], convolved[c + quad], y);
      }
      partials[token - first][lane.y][lane.x] = y.x + y.y + y.z + y.w;
    }
    workgroupBarrier();

    for (var token = max(first, transition.replayed) + lane.y; token < end && is_real; token += SLICES) {
      var y = d[head] * read_x(token, row);
      for (var slice = 0u; slice < SLICES; slice++) {
        y += partials[token - first][slice][lane.x];
      }
      let in_batch = token - transition.replayed;
      output[in_batch * INNER + row] = y * silu(projected[in_batch * PROJECTED + row]);
    }
    workgroupBarrier();
  }
}

fn in_state(slot: u32, quad: u32, row: u32) -> u32 {
  return slot * (SLOT_FLOATS / 4) + quad * INNER + row;
}

fn read_x(token: u32, row: u32) -> f32 {
  return convolved[(token * CHANNELS + row) / 4][row % 4];
}

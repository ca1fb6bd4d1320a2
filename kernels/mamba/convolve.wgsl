// The causal convolution with its bias and SiLU, and dt's softplus. A lane follows one column through all the tokens,
// so it has read each row of the journal before it overwrites that row.

const HISTORY = TAPS - 1;
const COLUMNS = CHANNELS + HEADS;

@group(0) @binding(3) var<storage> taps: array<array<f32, TAPS>>;
@group(0) @binding(4) var<storage> bias: array<f32>;
@group(0) @binding(5) var<storage> dt_bias: array<f32>;
@group(0) @binding(6) var<storage, read_write> slots: array<f32>;
@group(0) @binding(7) var<storage, read_write> convolved: array<f32>;
@group(0) @binding(8) var<storage, read_write> dt: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let column = id.x;
  if column >= COLUMNS {
    return;
  }
  let is_channel = column < CHANNELS;
  let weights = taps[min(column, CHANNELS - 1)];
  var window: array<f32, TAPS>;

  for (var row = 0u; row < HISTORY + transition.replayed + batch.tokens; row++) {
    let value = read(row, column);
    if row >= transition.settled {
      slots[in_journal(transition.destination, row - transition.settled, column)] = value;
    }
    window[HISTORY] = value;
    var sum = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
      sum = fma(window[tap], weights[tap], sum);
      window[tap] = window[min(tap + 1, HISTORY)];
    }

    if row >= HISTORY {
      let token = row - HISTORY;
      if is_channel {
        convolved[token * CHANNELS + column] = silu(sum + bias[column]);
      } else {
        dt[token * HEADS + column - CHANNELS] = softplus(value + dt_bias[column - CHANNELS]);
      }
    }
  }
}

fn read(row: u32, column: u32) -> f32 {
  let journalled = HISTORY + transition.replayed;
  if row >= journalled {
    return projected[(row - journalled) * PROJECTED + INNER + column];
  }
  if transition.source == NO_SLOT {
    return 0;
  }
  return slots[in_journal(transition.source, row, column)];
}

fn in_journal(slot: u32, row: u32, column: u32) -> u32 {
  return slot * SLOT_FLOATS + INNER * STATE_SIZE + row * COLUMNS + column;
}

// dt is often near 0.001, where WGSL's `log` is only good to three digits, so a series stands in for it.
fn softplus(x: f32) -> f32 {
  let small = exp(-abs(x));
  return max(x, 0) + select(log(1 + small), small * (1 - small * (0.5 - small / 3)), small < 0.03);
}

// The input of a linear layer, with RMSNorm folded in when NORMED is set. The norm's divisor is one number for a whole
// token, so a kernel sums the squares while it multiplies, and divides its results instead of its inputs.

struct InputSpan {
  values: mat4x4f,
  squares: f32,
}

@group(0) @binding(2) var<storage> input: array<mat4x4f>;
@group(0) @binding(3) var<storage> gains: array<mat4x4f>;

// Tokens past the end repeat the last one. Spans past the end are zero.
fn read_input(token: u32, span: u32) -> InputSpan {
  if span >= SPANS {
    return InputSpan();
  }
  let x = input[(batch.input_start + min(token, batch.tokens - 1)) * SPANS + span];
  if !NORMED {
    return InputSpan(x, 0);
  }
  let g = gains[span];
  return InputSpan(mat4x4f(x[0] * g[0], x[1] * g[1], x[2] * g[2], x[3] * g[3]), dot16(x, x));
}

// Passes the results of `row` and the next row to the epilogue.
fn emit(token: u32, row: u32, sums: vec2f, squares: f32) {
  if token < batch.tokens && row < ROWS {
    finish(token, FIRST_ROW + row, sums * select(1, inverseSqrt(squares / COLUMNS + EPSILON), NORMED));
  }
}

fn dot16(a: mat4x4f, b: mat4x4f) -> f32 {
  return add_dot4(add_dot4(add_dot4(dot(a[0], b[0]), a[1], b[1]), a[2], b[2]), a[3], b[3]);
}

// Four operations, where `sum + dot(a, b)` takes five.
fn add_dot4(sum: f32, a: vec4f, b: vec4f) -> f32 {
  return fma(a.w, b.w, fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, sum))));
}

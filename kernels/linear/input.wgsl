// The input of a linear layer, with RMSNorm folded in when NORMED is set. The norm's divisor is one number for a whole
// token, so a kernel sums the squares while it multiplies, and divides its results instead of its inputs.

// The rows and tokens that a workgroup takes its tile from. Kernels count both from the task's start.
struct Task {
  // In the part.
  first_row: u32,
  rows: u32,
  // Where the first row's result goes in a token's output.
  first_result: u32,
  // Only `input_row` and `output_row` know what this counts.
  first_token: u32,
  tokens: u32,
}

struct InputSpan {
  values: mat4x4f,
  squares: f32,
}

@group(0) @binding(2) var<storage> input: array<mat4x4f>;
@group(0) @binding(3) var<storage> gains: array<mat4x4f>;

fn is_idle(task: Task, row: u32) -> bool {
  return task.tokens == 0 || row >= task.rows;
}

// Tokens past the end repeat the last one.
fn find_input(task: Task, token: u32) -> u32 {
  return input_row(task, min(token, task.tokens - 1)) * SPANS;
}

// Spans past the end are zero.
fn read_input(start: u32, span: u32) -> InputSpan {
  if span >= SPANS {
    return InputSpan();
  }
  let x = input[start + span];
  if !NORMED {
    return InputSpan(x, 0);
  }
  let g = gains[span];
  return InputSpan(mat4x4f(x[0] * g[0], x[1] * g[1], x[2] * g[2], x[3] * g[3]), dot16(x, x));
}

// Passes the results of `row` and the next row to the epilogue.
fn emit(task: Task, token: u32, row: u32, sums: vec2f, squares: f32) {
  if token < task.tokens && row < task.rows {
    let scale = select(1, inverseSqrt(squares / COLUMNS + EPSILON), NORMED);
    finish(output_row(task, token), task.first_result + row, sums * scale);
  }
}

fn dot16(a: mat4x4f, b: mat4x4f) -> f32 {
  return add_dot4(add_dot4(add_dot4(dot(a[0], b[0]), a[1], b[1]), a[2], b[2]), a[3], b[3]);
}

// Four operations, where `sum + dot(a, b)` takes five.
fn add_dot4(sum: f32, a: vec4f, b: vec4f) -> f32 {
  return fma(a.w, b.w, fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, sum))));
}

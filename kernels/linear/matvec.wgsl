// One token. A workgroup streams four rows: neighbouring lanes take neighbouring spans, so loads coalesce, and each
// lane uses its span of the input four times.

struct Sums {
  rows: vec4f,
  squares: f32,
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, lane: Lane) {
  let task = find_task(group.y, group.z);
  let row = group.x * 4;
  if is_idle(task, row) {
    return;
  }

  let stored_row = task.first_row + row;
  let input_start = find_input(task, 0);
  var sums = Sums();
  for (var span = lane.index; span < SPANS; span += LANES) {
    let x = read_input(input_start, span);
    let total = dot(x.values[0] + x.values[1] + x.values[2] + x.values[3], vec4f(1));
    sums.squares += x.squares;
    sums.rows += vec4f(
      span_dot(read_span(stored_row, span), x.values, total),
      span_dot(read_span(stored_row + 1, span), x.values, total),
      span_dot(read_span(stored_row + 2, span), x.values, total),
      span_dot(read_span(stored_row + 3, span), x.values, total),
    );
  }

  sums = workgroup_sum(lane, sums);
  if lane.index < 2 {
    emit(task, 0, row + lane.index * 2, select(sums.rows.xy, sums.rows.zw, lane.index == 1), sums.squares);
  }
}

// Scales the product of the raw quants once, rather than each weight.
fn span_dot(w: Span, x: mat4x4f, x_total: f32) -> f32 {
  return w.scale * dot16(w.quants, x) + w.offset * x_total;
}

// Joins the partial results of one head of one token.

@compute @workgroup_size(PAIRS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) pair: u32) {
  let query = group.y * HEADS + group.x;
  var highest: f32 = NO_SCORE;
  var total = 0.0;
  var sums = vec2f();
  for (var part = 0u; part < sweep.parts; part++) {
    let start = partial_start(query, part);
    let summary = partials[start + PAIRS];
    let top = max(highest, summary.x);
    let decay = exp(highest - top);
    let weight = exp(summary.x - top);
    total = total * decay + summary.y * weight;
    sums = sums * decay + partials[start + pair] * weight;
    highest = top;
  }
  output[query * PAIRS + pair] = sums / total;
}

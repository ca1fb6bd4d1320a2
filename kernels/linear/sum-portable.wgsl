// Sums over a workgroup without subgroups: eight lanes each add an eighth, then every lane adds those.

struct Lane {
  @builtin(local_invocation_index) index: u32,
}

var<workgroup> partials: array<Sums, LANES>;

fn workgroup_sum(lane: Lane, own: Sums) -> Sums {
  partials[lane.index] = own;
  workgroupBarrier();
  if lane.index < 8 {
    partials[lane.index] = strided_sum(lane.index, LANES, 8);
  }
  workgroupBarrier();
  return strided_sum(0, 8, 1);
}

fn strided_sum(start: u32, end: u32, stride: u32) -> Sums {
  var total = Sums();
  for (var i = start; i < end; i += stride) {
    total.rows += partials[i].rows;
    total.squares += partials[i].squares;
  }
  return total;
}
